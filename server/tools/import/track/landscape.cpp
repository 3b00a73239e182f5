#include "server/tools/import/track/landscape.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <filesystem>
#include <limits>

#include "common/content/load.h"
#include "common/content/road/center_line.h"
#include "common/content/road/road_grader.h"
#include "server/tools/import/terrain/height_filters.h"

namespace switchback::importer {
namespace {

// Of NaN, with cells of `cell` or as near to that as a level allows.
HeightGrid blank_grid(Vec2 size, double cell) {
  cell = std::max({cell, 1.01 * std::sqrt(size.x * size.y / kMaxGridSamples),
                   std::max(size.x, size.y) / (kMaxGridSide - 2)});
  const Vec2 cells{std::ceil(size.x / cell), std::ceil(size.y / cell)};
  HeightGrid grid{static_cast<int>(cells.x) + 1,
                  static_cast<int>(cells.y) + 1,
                  {size.x / cells.x, size.y / cells.y}};
  grid.heights.assign(grid.index(0, grid.rows), std::numeric_limits<float>::quiet_NaN());
  return grid;
}

std::string level_path(const std::string& path) {
  std::error_code error;
  return std::filesystem::is_directory(path, error)
             ? (std::filesystem::path(path) / kLevelFile).string()
             : path;
}

}  // namespace

HeightGrid land_around(const Route& route, const std::vector<Crossing>& crossings, Vec2 size) {
  constexpr double kSamplesPerMeter = 40;
  constexpr double kMinCell = 3;
  constexpr double kBridgeApproach = 50;  // m
  const CenterLine line(route);
  HeightGrid grid = blank_grid(
      size, std::max(std::sqrt(size.x * size.y / (kSamplesPerMeter * line.length())), kMinCell));
  const std::ptrdiff_t count = std::ssize(route.points);
  std::vector<bool> is_raised(route.points.size());
  for (const Crossing& crossing : crossings) {
    const auto upper = static_cast<std::ptrdiff_t>(
        std::ranges::max(crossing.points, {}, [&](std::size_t i) { return route.heights[i]; }));
    const auto reach = static_cast<std::ptrdiff_t>(
        std::min(crossing.overlap + kBridgeApproach, crossing.way_round / 3) / line.length() *
        static_cast<double>(count));
    for (std::ptrdiff_t i = upper - reach; i <= upper + reach; ++i)
      is_raised.begin()[(i + count) % count] = true;
  }
  // The samples at the road's edges get its height, and the rest are filled in from those.
  for (std::size_t i = 0; i < route.points.size(); ++i) {
    if (is_raised[i] && i > 0) continue;
    const Station station = line.station(line.length() * static_cast<double>(i) /
                                         static_cast<double>(count - (route.closed ? 0 : 1)));
    for (const double side : {-1, 0, 1}) {
      const Vec2 at = station.to_left(side * station.width);
      float& height = grid.heights[grid.index(sample_near(at.x, grid.cell.x, grid.columns),
                                              sample_near(at.y, grid.cell.y, grid.rows))];
      height = std::fmin(height, static_cast<float>(route.heights[i]));
    }
  }
  fill_nodata(grid);
  return grid;
}

ImportedTerrain::ImportedTerrain(const std::string& path) : level_(load_level(level_path(path))) {}

void ImportedTerrain::locate(TrackFile& track, ImportJob& job) const {
  const Georeference& reference = level_.georeference;
  if (track.in_degrees && !reference.degrees) {
    job.refuse(
        "is in degrees, but the --terrain does not say where it is; import that again, from a "
        "GeoTIFF, an SRTM tile or a grid that has a coordinate system");
  }
  const auto placed = [&](const TrackPoint& point, const std::optional<MapTransform>& transform) {
    if (!transform) return point.at;
    Vec2 from_origin = point.at - transform->origin;
    if (track.in_degrees) from_origin.x = std::remainder(from_origin.x, 360);
    return transform->to_level(from_origin);
  };
  const auto first_outside = [&](const std::optional<MapTransform>& transform) {
    return std::ranges::find_if(track.points, [&](const TrackPoint& point) {
      return !level_.terrain.covers(placed(point, transform));
    });
  };
  std::optional<MapTransform> transform = track.in_degrees ? reference.degrees : reference.map;
  if (!track.in_degrees && first_outside(transform) != track.points.end() &&
      first_outside({}) == track.points.end())
    transform.reset();
  if (const auto outside = first_outside(transform); outside != track.points.end()) {
    const Vec2 at = placed(*outside, transform);
    job.refuse(
        fmt::format("does not lie on the --terrain: point {} is {:.0f} m east and {:.0f} m north "
                    "of its middle, and it is {:.0f} by {:.0f} m",
                    outside - track.points.begin() + 1, at.x, at.y, level_.terrain.size().x,
                    level_.terrain.size().y));
  }
  if (!track.in_degrees)
    job.assume(transform ? "it has the coordinates of the terrain's source"
                         : "it has the coordinates of the terrain's level");
  for (TrackPoint& point : track.points) point.at = placed(point, transform);
  track.in_degrees = false;
}

HeightGrid ImportedTerrain::part(Vec2 center, Vec2 size) const {
  constexpr double kMaxCell = 5;
  const Vec2 own = level_.terrain.cell;
  HeightGrid grid = blank_grid(size, std::clamp(std::min(own.x, own.y), 1.0, kMaxCell));
  for (int row = 0; row < grid.rows; ++row) {
    for (int column = 0; column < grid.columns; ++column)
      grid.heights[grid.index(column, row)] =
          static_cast<float>(height_at(center + grid.vertex(column, row).xy()));
  }
  return grid;
}

}  // namespace switchback::importer
