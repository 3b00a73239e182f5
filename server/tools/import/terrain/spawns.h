// Finds places to start on a terrain.
#pragma once

#include <vector>

#include "common/level/height_grid.h"
#include "common/level/level.h"
#include "server/tools/import/frame/job.h"

namespace switchback::importer {

// Near each other on flat ground, each facing its easiest way. The first favors the middle, and
// samples that were not `made_up`. Where no ground is flat enough, one place is leveled.
std::vector<SpawnPoint> find_spawns(HeightGrid& grid, const std::vector<bool>& made_up, Job& job);

}  // namespace switchback::importer
