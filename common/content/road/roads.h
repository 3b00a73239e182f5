// Bakes the [[road]] tables of a level file.
#pragma once

#include <span>
#include <vector>

#include "common/content/level/surface_table.h"
#include "common/content/road/road_layout.h"

namespace switchback {

// Each adds a route. A plain road is graded into the terrain and painted there. One with heights,
// banking or dressing, and any on a plane of one cell, is a strip of scenery. Returns the strips.
std::vector<RoadLayout> add_roads(std::span<const RoadParams> roads, const SurfaceTable& surfaces,
                                  Level& level, std::vector<Problem>& problems);

}  // namespace switchback
