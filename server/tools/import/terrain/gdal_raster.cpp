// GeoTIFF and ESRI grids as heights, through GDAL.
#include <cpl_conv.h>
#include <cpl_error.h>
#include <cpl_vsi.h>
#include <fmt/core.h>
#include <gdal.h>
#include <gdal_frmts.h>
#include <ogr_srs_api.h>

#include <array>
#include <cmath>
#include <cstddef>
#include <filesystem>
#include <fstream>
#include <memory>
#include <sstream>
#include <string>
#include <vector>

#include "common/content/text/text_file.h"
#include "common/core/error.h"
#include "server/tools/import/measures.h"
#include "server/tools/import/terrain/ascii_grid.h"
#include "server/tools/import/terrain/raster.h"

namespace switchback::importer {
namespace {

using Dataset = std::shared_ptr<void>;

// GDAL knows a text grid only by a keyword in its first bytes. This gives the plain text of one
// that starts with a byte order mark or blank space, and nothing for any other file.
std::string recoded_text(const std::string& path) {
  std::string start(64, '\0');
  std::ifstream(path, std::ios::binary).read(start.data(), std::ssize(start));
  std::erase(start, '\0');
  const std::size_t keyword = lower_case(start).find("ncols");
  if (keyword == 0 || start.find_first_not_of("\xef\xbb\xbf\xfe\xff \t\r\n") != keyword ||
      keyword == std::string::npos) {
    return "";
  }
  const std::string text = decode_text(read_file(path, 1024 * kMebibyte), path);
  return text.substr(text.find_first_not_of(" \t\n"));
}

// Returns the name of a file in GDAL's memory, with the coordinate system of `source` beside it.
std::string put_in_memory(const std::string& text, std::filesystem::path source) {
  const auto put = [](const char* name, const std::string& bytes) {
    VSILFILE* file = VSIFOpenL(name, "wb");
    VSIFWriteL(bytes.data(), 1, bytes.size(), file);
    VSIFCloseL(file);
    return name;
  };
  source.replace_extension(".prj");
  put("/vsimem/grid.prj", std::filesystem::exists(source) ? read_file(source, kMebibyte) : "");
  return put("/vsimem/grid.asc", text);
}

// No other driver is registered, so no file can lead to a server or, as a VRT does, to any file.
Dataset open_dataset(const std::string& recoded, const Job& job) {
  CPLSetErrorHandler(CPLQuietErrorHandler);
  OSRSetPROJEnableNetwork(0);
  GDALRegister_GTiff();
  GDALRegister_AAIGrid();
  GDALRegister_AIGrid();
  GDALRegister_EHdr();
  CPLSetConfigOption("AAIGRID_DATATYPE", "Float64");  // or it guesses from the first rows
  CPLErrorReset();
  // GDAL gives some names a meaning of their own, but not that of a file which exists, in full.
  const std::string path = recoded.empty() ? std::filesystem::absolute(job.source()).string()
                                           : put_in_memory(recoded, job.source());
  void* handle = GDALOpenEx(path.c_str(), GDAL_OF_RASTER, nullptr, nullptr, nullptr);
  if (handle == nullptr && CPLGetLastErrorType() >= CE_Failure) {
    job.refuse(fmt::format("is damaged: {}", CPLGetLastErrorMsg()));
  }
  if (handle == nullptr) {
    job.refuse("is no PNG, GeoTIFF or ESRI grid; if it is raw samples, give --size WxH");
  }
  Dataset dataset(handle, GDALClose);
  if (GDALGetRasterCount(handle) == 0) job.refuse("has no band of samples");
  return dataset;
}

std::string text_of(const char* text) { return text == nullptr ? "" : text; }

// How many times too long the map shows things, at a northing in meters.
double mercator_stretch(OGRSpatialReferenceH system, double northing) {
  constexpr double kRadius = 6378137;
  const auto parameter = [&](const char* name, double otherwise) {
    return OSRGetNormProjParm(system, name, otherwise, nullptr);
  };
  const double at_equator = parameter(SRS_PP_SCALE_FACTOR, 1) *
                            std::cos(radians(parameter(SRS_PP_STANDARD_PARALLEL_1, 0)));
  return at_equator *
         std::cosh((northing - parameter(SRS_PP_FALSE_NORTHING, 0)) / (at_equator * kRadius));
}

// Meters to a unit of the map, along each axis, at `middle`.
Vec2 map_units(OGRSpatialReferenceH system, Vec2 middle, Vec2 cell, Job& job) {
  const bool could_be_degrees = std::abs(middle.x) <= 360 && std::abs(middle.y) < 90;
  if (system != nullptr ? OSRIsGeographic(system) != 0 : could_be_degrees && cell.x < 0.05) {
    if (!could_be_degrees) job.refuse("is in degrees, but lies off the globe; give --cell");
    job.assume(fmt::format("its cells are in degrees, at latitude {:.3f}", middle.y));
    return meters_per_degree(middle.y);
  }
  if (system == nullptr) {
    job.assume("its cells are in meters, as it names no coordinate system (--scale)");
    return {1, 1};
  }
  double unit = OSRGetLinearUnits(system, nullptr);
  // By the projection's name, since a .prj file has no code.
  if (text_of(OSRGetAttrValue(system, "PROJECTION", 0)).starts_with("Mercator")) {
    job.assume("Mercator's stretch is to be taken out");
    unit /= mercator_stretch(system, middle.y * unit);
  }
  return {unit, unit};
}

void read_placement(GDALDatasetH dataset, Raster& raster, Job& job) {
  std::array<double, 6> transform{};
  if (GDALGetGeoTransform(dataset, transform.data()) != CE_None) return;
  const Vec2 across{transform[1], transform[4]};
  const Vec2 down{transform[2], transform[5]};
  const Vec2 middle = Vec2{transform[0], transform[3]} + across * (raster.columns / 2.0) +
                      down * (raster.rows / 2.0);
  if (!std::isnormal(cross(across, down))) {
    job.assume("the cell size that it gives is no size");
    return;
  }
  const Vec2 unit =
      map_units(GDALGetSpatialRef(dataset), middle, {length(across), length(down)}, job);
  const auto meters = [&](Vec2 run) { return length(Vec2{run.x * unit.x, run.y * unit.y}); };
  raster.cell = {meters(across), meters(down)};
  raster.is_east_left = across.x < 0;
  raster.is_south_up = (cross(across, down) > 0) != raster.is_east_left;
  if (std::abs(across.y) > 1e-3 * std::abs(across.x)) {
    job.assume(fmt::format("its rows run east, although they are turned by {:.1f}° on the map",
                           degrees(std::atan(across.y / across.x))));
  }
  job.assume(fmt::format("it is recentered: the whole file's middle was at {:.9g}, {:.9g}",
                         middle.x, middle.y));
}

void read_height_unit(GDALDatasetH dataset, GDALRasterBandH band, Raster& raster, Job& job) {
  const std::string name = lower_case(text_of(GDALGetRasterUnitType(band)));
  OGRSpatialReferenceH system = GDALGetSpatialRef(dataset);
  const bool map_is_in_feet = system != nullptr && OSRIsProjected(system) != 0 &&
                              std::abs(OSRGetLinearUnits(system, nullptr) - kFoot) < 1e-3;
  const bool is_in_feet =
      name.empty() ? map_is_in_feet
                   : name.starts_with("ft") || name.ends_with("foot") || name.ends_with("feet");
  job.assume(fmt::format("its heights are in {} (--height-scale)", is_in_feet ? "feet" : "meters"));
  raster.unit = GDALGetRasterScale(band, nullptr) * (is_in_feet ? kFoot : 1);
  raster.offset = GDALGetRasterOffset(band, nullptr) * (is_in_feet ? kFoot : 1);
}

void read_band(GDALRasterBandH band, int row, int column, std::span<double> values,
               const std::string& path) {
  const auto count = static_cast<int>(values.size());
  if (GDALRasterIO(band, GF_Read, column, row, count, 1, values.data(), count, 1, GDT_Float64, 0,
                   0) != CE_None) {
    throw InputError(fmt::format("{}: is damaged or cut short: {}", path, CPLGetLastErrorMsg()));
  }
}

}  // namespace

Raster open_with_gdal(const TerrainOptions& options, Job& job) {
  const std::string recoded = recoded_text(job.source());
  const Dataset dataset = open_dataset(recoded, job);
  GDALRasterBandH first = GDALGetRasterBand(dataset.get(), 1);
  Raster raster{.columns = GDALGetRasterXSize(dataset.get()),
                .rows = GDALGetRasterYSize(dataset.get())};
  read_placement(dataset.get(), raster, job);

  const GDALDataType type = GDALGetRasterDataType(first);
  const int band_count = GDALGetRasterCount(dataset.get());
  const bool is_packed = options.encoding == Encoding::kTerrainRgb;
  if (is_packed) {
    if (band_count < 3 || type != GDT_Byte)
      job.refuse("has no 8-bit colors for --encoding terrain-rgb");
    raster.use_terrain_rgb();
  } else if (!raster.cell && (type == GDT_Byte || type == GDT_UInt16)) {
    raster.white = type == GDT_Byte ? 255 : 65535;
  } else {
    read_height_unit(dataset.get(), first, raster, job);
  }
  if (!is_packed && band_count > 1) {
    job.assume(fmt::format("the first of its {} bands holds the heights (--encoding)", band_count));
  }

  if (text_of(GDALGetDriverShortName(GDALGetDatasetDriver(dataset.get()))) == "AAIGrid") {
    raster.check = [recoded, path = job.source(), columns = raster.columns, rows = raster.rows] {
      std::istringstream memory(recoded);
      std::ifstream disk(path, std::ios::binary);
      check_ascii_grid(recoded.empty() ? static_cast<std::istream&>(disk) : memory, path, columns,
                       rows);
    };
  }
  raster.read = [=, path = job.source()](int row, int column, std::span<double> values) {
    read_band(first, row, column, values, path);
    std::vector<double> more(values.size());
    for (int band = 2; is_packed && band <= 3; ++band) {
      read_band(GDALGetRasterBand(dataset.get(), band), row, column, more, path);
      for (std::size_t i = 0; i < values.size(); ++i) values[i] = values[i] * 256 + more[i];
    }
    if (GDALGetMaskFlags(first) == GMF_ALL_VALID) return;
    read_band(GDALGetMaskBand(first), row, column, more, path);
    for (std::size_t i = 0; i < values.size(); ++i) {
      if (more[i] == 0) values[i] = kNoData;
    }
  };
  return raster;
}

}  // namespace switchback::importer
