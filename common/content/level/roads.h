// Bakes the [[road]] tables of a level file.
#pragma once

#include <span>
#include <vector>

#include "common/content/level/level_file.h"
#include "common/content/level/surface_table.h"
#include "common/core/error.h"
#include "common/level/level.h"

namespace switchback {

// Each adds a route. It is cut into the terrain and painted there, or, on a plane of one cell,
// laid over it as a thin strip of scenery.
void add_roads(std::span<const RoadParams> roads, const SurfaceTable& surfaces, Level& level,
               std::vector<Problem>& problems);

}  // namespace switchback
