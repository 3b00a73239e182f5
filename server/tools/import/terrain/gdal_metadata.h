// The coordinate system, georeferencing and unit of a raster that GDAL has opened.
#pragma once

#include <gdal.h>
#include <ogr_spatialref.h>

#include <string>

#include "server/tools/import/terrain/raster.h"

namespace switchback::importer {

// All of these throw InputError.

// The text of the .prj file that goes with a source, or nothing.
std::string prj_text(const std::string& source);

// Empty if the file names none.
OGRSpatialReference crs_of(GDALDatasetH dataset, const ImportJob& job);
// Sets the raster's spacing and directions, if the file has a place on a map.
void read_georeference(GDALDatasetH dataset, Raster& raster, ImportJob& job);
// After that: sets the raster's unit and offset, or its white if it is a plain picture.
void read_height_unit(GDALDatasetH dataset, const TerrainOptions& options, Raster& raster,
                      ImportJob& job);

}  // namespace switchback::importer
