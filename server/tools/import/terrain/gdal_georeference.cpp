#include <cpl_string.h>
#include <fmt/core.h>
#include <ogr_spatialref.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <filesystem>
#include <memory>
#include <optional>

#include "common/content/text/text_file.h"
#include "common/core/scalar.h"
#include "common/text/text_decoder.h"
#include "server/tools/import/terrain/gdal_metadata.h"

namespace switchback::importer {
namespace {

// A survey's grid, such as UTM, is truer to the ground than this, and keeps its round cell size.
constexpr double kScaleTolerance = 0.005;
constexpr double kSkewToleranceDeg = 3;

// In the units of the map.
struct MapGrid {
  Vec2 corner;
  Vec2 across;  // from one sample to the next
  Vec2 down;

  Vec2 at(Vec2 sample) const {
    return corner + across * (sample.x + 0.5) + down * (sample.y + 0.5);
  }
  Vec2 middle_of(const Window& window) const {
    return corner + across * (window.column + window.columns / 2.0) +
           down * (window.row + window.rows / 2.0);
  }
};

// The ellipsoid that a coordinate system is a map of.
class Ellipsoid {
 public:
  explicit Ellipsoid(const OGRSpatialReference& map) {
    angles_.CopyGeogCSFrom(&map);
    angles_.SetAxisMappingStrategy(OAMS_TRADITIONAL_GIS_ORDER);
    if (map.IsProjected() != 0) {
      is_projected_ = true;
      unproject_.reset(OGRCreateCoordinateTransformation(&map, &angles_));
    }
  }

  // In meters from its center. Nothing for a place that is off the globe.
  std::optional<Vec3> point_at(Vec2 at) const {
    if (is_projected_ && (!unproject_ || unproject_->Transform(1, &at.x, &at.y) == 0)) return {};
    const auto [longitude, latitude] = at * angles_.GetAngularUnits();
    if (!(std::abs(longitude) <= 3 * kPi && std::abs(latitude) <= kPi / 2)) return {};
    const double eccentricity_squared = angles_.GetSquaredEccentricity();
    const double normal =
        angles_.GetSemiMajor() / std::sqrt(1 - eccentricity_squared * square(std::sin(latitude)));
    return Vec3{std::cos(latitude) * std::cos(longitude), std::cos(latitude) * std::sin(longitude),
                std::sin(latitude) * (1 - eccentricity_squared)} *
           normal;
  }

 private:
  OGRSpatialReference angles_;
  bool is_projected_ = false;
  std::unique_ptr<OGRCoordinateTransformation> unproject_;
};

// From the steps on the ground to the next sample eastward, and to the next row northward.
Spacing spacing_of(const Vec3& east, const Vec3& north) {
  const double along = dot(east, north) / length(east);
  const double between = length(cross(east, north)) / length(east);
  if (std::abs(along) < std::tan(radians(kSkewToleranceDeg)) * between) {
    return {{length(east), length(north)}};
  }
  return {{length(east), between}, along / length(east)};
}

Spacing spacing_on_map(const MapGrid& grid, double unit) {
  return spacing_of(Vec3{grid.across.x, grid.across.y, 0} * unit,
                    Vec3{grid.down.x, grid.down.y, 0} * unit);
}

// Measured on the ellipsoid, which serves for every projection.
std::optional<Spacing> spacing_on_ellipsoid(const MapGrid& grid, const Ellipsoid& ellipsoid,
                                            Vec2 middle) {
  const auto step = [&](Vec2 run) -> std::optional<Vec3> {
    const auto from = ellipsoid.point_at(middle - run * 0.5);
    const auto to = ellipsoid.point_at(middle + run * 0.5);
    return from && to ? std::optional(*to - *from) : std::nullopt;
  };
  const auto across = step(grid.across);
  const auto down = step(grid.down);
  if (!across || !down || !std::isnormal(length(cross(*across, *down)))) return {};
  return spacing_of(*across, *down);
}

// On WGS 84, as GPS has them.
SampleToMap degrees_on(const MapGrid& grid, const OGRSpatialReference& map) {
  OGRSpatialReference gps;
  gps.SetWellKnownGeogCS("WGS84");
  gps.SetAxisMappingStrategy(OAMS_TRADITIONAL_GIS_ORDER);
  const std::shared_ptr<OGRCoordinateTransformation> convert(
      OGRCreateCoordinateTransformation(&map, &gps));
  return [=](Vec2 sample) {
    Vec2 at = grid.at(sample);
    return convert && convert->Transform(1, &at.x, &at.y) != 0 ? std::optional(at) : std::nullopt;
  };
}

// The horizontal part of the file's system, which is empty if it has none.
OGRSpatialReference horizontal_crs_of(GDALDatasetH dataset, const MapGrid& grid, Vec2 middle,
                                      ImportJob& job) {
  OGRSpatialReference map = crs_of(dataset, job);
  if (!map.IsEmpty()) {
    map.DemoteTo2D(nullptr);
  } else if (std::abs(middle.x) <= 360 && std::abs(middle.y) < 90 && length(grid.across) < 0.05) {
    job.assume("its cells are in degrees, as it names no coordinate system (--cell)");
    map.SetWellKnownGeogCS("WGS84");
  } else {
    job.assume("its cells are in meters, as it names no coordinate system (--scale)");
  }
  map.SetAxisMappingStrategy(OAMS_TRADITIONAL_GIS_ORDER);
  return map;
}

}  // namespace

void read_georeference(GDALDatasetH dataset, Raster& raster, ImportJob& job) {
  std::array<double, 6> transform{};
  if (GDALGetGeoTransform(dataset, transform.data()) != CE_None) return;
  const MapGrid grid{
      {transform[0], transform[3]}, {transform[1], transform[4]}, {transform[2], transform[5]}};
  if (!std::isnormal(cross(grid.across, grid.down))) {
    job.assume("the cell size that it gives is no size");
    return;
  }
  raster.is_east_left = grid.across.x < 0;
  raster.is_south_up = (cross(grid.across, grid.down) > 0) != raster.is_east_left;
  if (std::abs(grid.across.y) > 1e-3 * std::abs(grid.across.x)) {
    job.assume(fmt::format("its rows run east, although they are turned by {:.1f}° on the map",
                           degrees(std::atan(grid.across.y / grid.across.x))));
  }
  const Vec2 middle = grid.middle_of({0, 0, raster.columns, raster.rows});
  job.assume(fmt::format("it is recentered: the whole file's middle was at {:.9g}, {:.9g}",
                         middle.x, middle.y));

  // The same steps, but toward the level's east and north.
  const MapGrid upright{
      {}, grid.across * (raster.is_east_left ? -1 : 1), grid.down * (raster.is_south_up ? 1 : -1)};
  const OGRSpatialReference map = horizontal_crs_of(dataset, grid, middle, job);
  const Spacing nominal = spacing_on_map(upright, map.IsEmpty() ? 1 : map.GetLinearUnits());
  const bool is_projected = map.IsProjected() != 0;
  if (map.IsGeographic() == 0) raster.map_at = [grid](Vec2 sample) { return grid.at(sample); };
  if (!is_projected && map.IsGeographic() == 0) {
    raster.spacing_in = [nominal](const Window& /*window*/) { return nominal; };
    return;
  }
  raster.degrees_at = degrees_on(grid, map);
  raster.spacing_in = [=, ellipsoid = std::make_shared<Ellipsoid>(map),
                       &job](const Window& window) {
    const auto real = spacing_on_ellipsoid(upright, *ellipsoid, grid.middle_of(window));
    if (!real) {
      job.refuse(
          "lies off the globe by its coordinate system; give --cell with the meters between its "
          "samples");
    }
    const bool is_true = is_projected && (real->skew == 0) == (nominal.skew == 0) &&
                         std::abs(real->cell.x / nominal.cell.x - 1) < kScaleTolerance &&
                         std::abs(real->cell.y / nominal.cell.y - 1) < kScaleTolerance;
    return is_true ? nominal : *real;
  };
}

std::string prj_text(const std::string& source) {
  std::filesystem::path path = source;
  const auto grid = lower_case(path.extension().string()) == ".adf" ? path.parent_path() : path;
  const auto ending_in = [&](const char* ending) { return path.replace_extension(ending); };
  for (const auto& prj :
       {grid / "prj.adf", grid / "PRJ.ADF", ending_in(".prj"), ending_in(".PRJ")}) {
    if (!std::filesystem::is_regular_file(prj)) continue;
    const std::string text = decode_text(read_file(prj.string(), kMebibyte), prj.string());
    return text.substr(std::min(text.find_first_not_of(" \t\n"), text.size()));
  }
  return "";
}

OGRSpatialReference crs_of(GDALDatasetH dataset, const ImportJob& job) {
  if (const auto* known = OGRSpatialReference::FromHandle(GDALGetSpatialRef(dataset))) {
    return *known;
  }
  // GDAL silently passes over a .prj file beside a TIFF, and one that an editor has saved.
  OGRSpatialReference system;
  std::array<double, 6> transform{};
  if (GDALGetGeoTransform(dataset, transform.data()) != CE_None) return system;
  CPLStringList lines(CSLTokenizeString2(prj_text(job.source()).c_str(), "\n", 0));
  if (!lines.empty() && system.importFromESRI(lines.List()) != OGRERR_NONE) {
    job.refuse(
        "has a .prj file that is no coordinate system; replace it, or remove it if distances and "
        "heights are in meters");
  }
  return system;
}

}  // namespace switchback::importer
