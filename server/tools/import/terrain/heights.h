// Reads a raster's samples into a grid of meters.
#pragma once

#include "common/level/height_grid.h"
#include "server/tools/import/frame/job.h"
#include "server/tools/import/terrain/options.h"
#include "server/tools/import/terrain/raster.h"
#include "server/tools/import/terrain/sampling.h"

namespace switchback::importer {

struct Heights {
  HeightGrid grid;  // NaN where there is no data, but not everywhere
  double step = 0;  // meters to which the file rounded them, or 0
};

Heights read_heights(const Raster& raster, const Sampling& sampling, const TerrainOptions& options,
                     Job& job);

}  // namespace switchback::importer
