// Name tags over vehicles, each with a dot of its player's color.
#pragma once

#include <vector>

#include "client/desktop/hud/tag_places.h"

namespace switchback::desktop::ui {

// Far tags fade out, and of two that overlap the nearer shows.
void draw_name_tags(const View& view, std::vector<NameTag> tags);

// A player's name as it is, and an AI driver's in the interface's language.
std::string name_of(const PlayerView& player);

}  // namespace switchback::desktop::ui
