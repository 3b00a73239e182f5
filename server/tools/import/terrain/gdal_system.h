// The coordinate system of a raster that GDAL has opened.
#pragma once

#include <gdal.h>
#include <ogr_spatialref.h>

#include <string>

#include "server/tools/import/frame/job.h"

namespace switchback::importer {

// Both of these throw InputError.

// The text of the .prj file that goes with a source, or nothing.
std::string prj_text(const std::string& source);

// Empty if the file names none.
OGRSpatialReference system_of(GDALDatasetH dataset, const Job& job);

}  // namespace switchback::importer
