// What the drive screen tells the player: the HUD while playing, and a notice before and after.
#pragma once

#include <string>

#include "client/desktop/screens/scene_builder.h"
#include "client/desktop/ui/notice.h"

namespace switchback::desktop {

// While playing. An `announcement` that is not empty takes the place of most hints.
void draw_drive_hud(const ClientSession& session, const SceneBuilder& scene_builder,
                    const std::string& announcement, ui::MapColors& map_colors);
// Nothing while playing.
std::optional<ui::Notice> notice_of(const ClientSession& session, const ClientOptions& options);

}  // namespace switchback::desktop
