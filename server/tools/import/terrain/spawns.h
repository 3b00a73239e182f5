// Finds places to start on a terrain.
#pragma once

#include <vector>

#include "common/level/height_grid.h"
#include "common/level/level.h"
#include "server/tools/import/job/import_job.h"

namespace switchback::importer {

// Near each other on flat ground, each facing its flattest direction. The first favors the middle,
// and samples that were not filled in. Where no ground is flat enough, one place is leveled.
std::vector<SpawnPoint> find_terrain_spawns(HeightGrid& grid, const std::vector<bool>& is_filled,
                                            ImportJob& job);

}  // namespace switchback::importer
