// Reads a raster's samples into a grid of meters.
#pragma once

#include "common/level/height_grid.h"
#include "server/tools/import/job/import_job.h"
#include "server/tools/import/terrain/options.h"
#include "server/tools/import/terrain/raster.h"
#include "server/tools/import/terrain/sample_grid.h"

namespace switchback::importer {

struct Heights {
  HeightGrid grid;  // NaN where there is no data, but not everywhere
  double step = 0;  // meters to which the file rounded them, or 0
};

Heights read_heights(const Raster& raster, const SampleGrid& samples, const TerrainOptions& options,
                     ImportJob& job);

}  // namespace switchback::importer
