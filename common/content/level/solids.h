// Bakes the [[solid]] tables of a level file into its scenery and movers.
#pragma once

#include <span>
#include <vector>

#include "common/content/level/solid_params.h"
#include "common/content/level/surface_table.h"
#include "common/core/error.h"
#include "common/level/level.h"

namespace switchback {

// Solids stand on the level's terrain, so this comes after all that shapes it.
void add_solids(std::span<const SolidParams> solids, const SurfaceTable& surfaces, Level& level,
                std::vector<Problem>& problems);

}  // namespace switchback
