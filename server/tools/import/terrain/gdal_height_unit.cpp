#include <fmt/core.h>
#include <geo_normalize.h>
#include <geotiffio.h>
#include <xtiffio.h>

#include <cmath>
#include <cstdlib>
#include <memory>
#include <optional>
#include <sstream>
#include <string>

#include "common/content/text/name_words.h"
#include "common/content/text/text_file.h"
#include "server/tools/import/terrain/gdal_metadata.h"
#include "server/tools/import/units.h"

namespace switchback::importer {
namespace {

constexpr double kUsSurveyFoot = 1200.0 / 3937;

// From free text, such as "cm", "Foot_US" or "metres above sea level".
std::optional<double> meters_in(const std::string& name) {
  if (has_word(name, {"ftus", "usft", "usfeet", "usfoot"})) return kUsSurveyFoot;
  if (has_word(name, {"ft", "foot", "feet"}))
    return has_word(name, {"us", "survey"}) ? kUsSurveyFoot : kFoot;
  if (has_word(name, {"mm", "millimet*"})) return 0.001;
  if (has_word(name, {"cm", "centimet*"})) return 0.01;
  if (has_word(name, {"dm", "decimet*"})) return 0.1;
  if (has_word(name, {"km", "kilomet*"})) return 1000;
  if (has_word(name, {"m", "meter", "metre", "masl", "mamsl"})) return 1;
  if (has_word(name, {"yd", "yard"})) return 3 * kFoot;
  if (has_word(name, {"fathom"})) return 6 * kFoot;
  if (has_word(name, {"inch*"}) || lower_case(name) == "in") return kFoot / 12;
  return {};
}

// The "Zunits" of a .prj file in ArcInfo's older form, which GDAL passes over.
std::string z_units_beside(const std::string& source) {
  std::istringstream words(lower_case(prj_text(source)));
  for (std::string word; words >> word;) {
    if (word == "zunits" && words >> word) return word;
  }
  return "";
}

// Surveys in feet often name a vertical system that is in meters, and give their unit in a key of
// its own. GDAL then reports meters.
std::optional<double> geotiff_vertical_unit(const std::string& path) {
  const std::unique_ptr<TIFF, void (*)(TIFF*)> tiff(XTIFFOpen(path.c_str(), "r"), XTIFFClose);
  if (!tiff) return {};
  const std::unique_ptr<GTIF, void (*)(GTIF*)> keys(GTIFNew(tiff.get()), GTIFFree);
  unsigned short code = 0;
  double meters = 0;
  if (!keys || GTIFKeyGetSHORT(keys.get(), VerticalUnitsGeoKey, &code, 0, 1) == 0 ||
      GTIFGetUOMLengthInfo(code, nullptr, &meters) == 0) {
    return {};
  }
  return meters;
}

struct StatedUnit {
  std::optional<double> meters;
  std::string unknown_name;
};

// The band's own unit comes first, then the vertical system, then the older .prj.
StatedUnit stated_unit(GDALDatasetH dataset, const OGRSpatialReference& system,
                       const std::string& source) {
  GDALRasterBandH band = GDALGetRasterBand(dataset, 1);
  std::string name = GDALGetRasterUnitType(band);
  if (name == "metre" && system.IsVertical() != 0 &&
      GDALGetDatasetDriver(dataset) == GDALGetDriverByName("GTiff")) {
    return {geotiff_vertical_unit(source).value_or(1)};
  }
  const char* from_netcdf = GDALGetMetadataItem(band, "units", nullptr);
  if (name.empty() && from_netcdf != nullptr) name = from_netcdf;
  if (const auto meters = meters_in(name)) return {meters};
  if (system.IsVertical() != 0) {
    return {system.GetTargetLinearUnits("VERT_CS")};
  }
  if (name.empty()) {
    name = z_units_beside(source);
    if (const auto meters = meters_in(name)) return {meters};
    if (const double per_meter = std::strtod(name.c_str(), nullptr); per_meter > 0) {
      return {1 / per_meter};
    }
  }
  const bool says_nothing =
      has_word(name, {"no", "none", "unknown", "undefined", "unspecified", "elevation", "height"});
  return {std::nullopt, says_nothing ? "" : std::string(trimmed(name))};
}

bool measures_depth(const OGRSpatialReference& system) {
  OGRAxisOrientation direction = OAO_Up;
  if (system.IsVertical() != 0) {
    system.GetAxis(nullptr, system.GetAxesCount() - 1, &direction);
  }
  return direction == OAO_Down;
}

}  // namespace

void read_height_unit(GDALDatasetH dataset, const TerrainOptions& options, Raster& raster,
                      ImportJob& job) {
  GDALRasterBandH band = GDALGetRasterBand(dataset, 1);
  const OGRSpatialReference system = crs_of(dataset, job);
  const StatedUnit stated = stated_unit(dataset, system, job.source());
  const double scale = GDALGetRasterScale(band, nullptr);
  const double offset = GDALGetRasterOffset(band, nullptr);
  if (!raster.spacing_in && !stated.meters && scale == 1 && offset == 0) {
    const GDALDataType type = GDALGetRasterDataType(band);
    if (type == GDT_Byte || type == GDT_UInt16) {
      raster.white = type == GDT_Byte ? 255 : 65535;
      return;
    }
    raster.may_be_normalized = true;
  }
  if (!stated.unknown_name.empty() && !options.height_scale && !options.height_range) {
    job.refuse(
        fmt::format("has heights in {}, which is no known unit of length; give --height-scale with "
                    "the meters in one of them",
                    in_quotes(stated.unknown_name)));
  }
  const double map_unit =
      !system.IsEmpty() && system.IsGeographic() == 0 ? system.GetLinearUnits() : 1;
  const bool follows_map = stated.unknown_name.empty() && std::abs(map_unit - kFoot) < 1e-3;
  const double unit = stated.meters.value_or(follows_map ? map_unit : 1);
  const bool is_depth = measures_depth(system);
  job.assume(fmt::format("its {} are in units of {:g} m, as {} (--height-scale)",
                         is_depth ? "depths" : "heights", unit,
                         stated.meters ? "it says"
                         : follows_map ? "its map is"
                                       : "it names no known unit"));
  raster.unit = scale * (is_depth ? -unit : unit);
  raster.offset = offset * (is_depth ? -unit : unit);
}

}  // namespace switchback::importer
