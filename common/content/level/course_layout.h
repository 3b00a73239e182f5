// Bakes the [race] table of a level file, and lays out along the route whatever it leaves out.
#pragma once

#include <vector>

#include "common/content/level/level_file.h"
#include "common/core/error.h"
#include "common/level/level.h"

namespace switchback {

// Meters of road that a grid takes behind the start line.
double grid_length(int places, double road_width);

// The level must have its routes. If it has no spawn points, it gets those of the grid.
void add_course(const RaceParams& race, Level& level, std::vector<Problem>& problems);

}  // namespace switchback
