// The HUD of a game in progress: what replays also show, and the player's keys, seat and hints.
#pragma once

#include <string>

#include "client/desktop/screens/scene_builder.h"

namespace switchback::desktop {

// While playing. An `announcement` that is not empty takes the place of most hints.
void draw_drive_hud(const ClientSession& session, const SceneBuilder& scene_builder,
                    const std::string& announcement);

}  // namespace switchback::desktop
