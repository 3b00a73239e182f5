// Name tags over vehicles, each with a dot of its player's color.
#pragma once

#include <vector>

#include "client/desktop/scene/crew_tags.h"

namespace switchback::desktop::ui {

// Far tags fade out, and of two that overlap the nearer shows.
void draw_crew_tags(const View& view, std::vector<CrewTag> tags);

}  // namespace switchback::desktop::ui
