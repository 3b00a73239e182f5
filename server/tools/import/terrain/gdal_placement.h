// How a raster that GDAL has opened lies on the ground.
#pragma once

#include <gdal.h>

#include "server/tools/import/terrain/raster.h"

namespace switchback::importer {

// Sets the raster's spacing and directions, if the file has a place on a map.
void read_placement(GDALDatasetH dataset, Raster& raster, Job& job);

}  // namespace switchback::importer
