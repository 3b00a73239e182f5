// Chooses which of a raster's samples make the level, and reads them into a grid of meters.
#pragma once

#include <algorithm>
#include <cmath>

#include "common/core/vec.h"
#include "common/level/height_grid.h"
#include "server/tools/import/job/import_job.h"
#include "server/tools/import/terrain/options.h"
#include "server/tools/import/terrain/raster.h"

namespace switchback::importer {

struct SampleGrid {
  Window window;
  int column_step = 1;  // a block of this size is averaged into one sample
  int row_step = 1;
  int columns = 0;
  int rows = 0;
  Vec2 cell;
  double skew = 0;  // as in Spacing

  // Skewed rows need more columns than they have.
  int level_columns() const {
    return columns + static_cast<int>(std::min(std::round(std::abs(skew) * (rows - 1)), 1e9));
  }
  Vec2 size() const { return {cell.x * (level_columns() - 1), cell.y * (rows - 1)}; }
};

// Past a limit of levels, this throws InputError with the options that would fit.
SampleGrid plan_sample_grid(const Raster& raster, const TerrainOptions& options,
                            const ImportJob& job);

struct Heights {
  HeightGrid grid;  // NaN where there is no data, but not everywhere
  double step = 0;  // meters to which the file rounded them, or 0
};

Heights read_heights(const Raster& raster, const SampleGrid& samples, const TerrainOptions& options,
                     ImportJob& job);

}  // namespace switchback::importer
