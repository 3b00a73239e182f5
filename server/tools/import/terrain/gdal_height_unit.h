// What the values are of a raster that GDAL has opened.
#pragma once

#include <gdal.h>

#include "server/tools/import/terrain/raster.h"

namespace switchback::importer {

// Sets the raster's unit and offset, or its white if it is a mere picture. Its placement must have
// been read. Throws InputError.
void read_height_unit(GDALDatasetH dataset, const TerrainOptions& options, Raster& raster,
                      Job& job);

}  // namespace switchback::importer
