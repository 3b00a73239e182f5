// Which of a file's samples make the level, and how far apart they lie.
#pragma once

#include "common/core/vec.h"
#include "server/tools/import/frame/job.h"
#include "server/tools/import/terrain/options.h"
#include "server/tools/import/terrain/raster.h"

namespace switchback::importer {

struct Sampling {
  Window window;
  int column_step = 1;  // a block of this size is averaged into one sample
  int row_step = 1;
  int columns = 0;
  int rows = 0;
  Vec2 cell;

  Vec2 size() const { return {cell.x * (columns - 1), cell.y * (rows - 1)}; }
};

// The raster must have a cell. Past a limit of levels, this throws InputError with the options that
// would fit.
Sampling plan_sampling(const Raster& raster, const TerrainOptions& options, const Job& job);

}  // namespace switchback::importer
