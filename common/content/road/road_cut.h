// Lowers a terrain to lie under a road's strip.
#pragma once

#include "common/content/road/road_layout.h"

namespace switchback {

// How many samples `cut_under` looks at.
double cost_of_cut(const RoadLayout& road, const HeightGrid& grid);
// It never raises the ground, so roads may be cut in any order.
void cut_under(const RoadLayout& road, HeightGrid& grid);

}  // namespace switchback
