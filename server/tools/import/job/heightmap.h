// Writes a grid of heights as a level's terrain.
#pragma once

#include "common/level/height_grid.h"
#include "server/tools/import/job/import_job.h"

namespace switchback::importer {

// The [terrain] table, of grass, and its picture.
void write_terrain(const HeightGrid& grid, ImportJob& job);

}  // namespace switchback::importer
