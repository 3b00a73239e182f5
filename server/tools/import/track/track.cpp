// switchback-import track: a center line becomes a road to race on.
#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <memory>
#include <optional>
#include <utility>

#include "common/content/road/center_line.h"
#include "common/content/text/file_formats.h"
#include "common/content/text/suggestion.h"
#include "common/content/text/text_file.h"
#include "server/tools/import/job/heightmap.h"
#include "server/tools/import/job/subcommand.h"
#include "server/tools/import/track/elevation.h"
#include "server/tools/import/track/landscape.h"
#include "server/tools/import/track/track_layout.h"
#include "server/tools/import/units.h"

namespace switchback::importer {
namespace {

constexpr std::size_t kMaxTrackBytes = 64 * kMebibyte;

std::vector<std::string_view> dressing_parts() {
  std::vector<std::string_view> names;
  const auto collect = [&](const auto&... fields) { (names.emplace_back(fields.name), ...); };
  DressingParams().serialize(collect);
  return names;
}

bool is_dressed(const TrackOptions& options) { return !options.bare && !options.cell; }

double largest_of(const std::vector<double>& values) {
  const auto [least, most] = std::ranges::minmax(values);
  return std::max(-least, most);
}

bool varies(const std::vector<double>& values) {
  const auto [least, most] = std::ranges::minmax(values);
  return most - least > 1e-4;
}

TrackFile read_track(const TrackOptions& options, ImportJob& job) {
  refuse_other_formats(job.source(), FileRole::kTrack);
  const std::string bytes = read_file(job.source(), kMaxTrackBytes);
  const bool is_map = is_map_file(bytes);
  if (is_map && options.columns) job.refuse("is no table, and so takes no --columns");
  if (!is_map && options.line) job.refuse("is a table, and so takes no --line");
  return is_map ? read_map_track(bytes, options.line, job)
                : read_csv_track(bytes, options.columns, job);
}

void turn_degrees_to_meters(TrackFile& track, ImportJob& job) {
  const Vec2 origin = track.points.front().at;
  for (TrackPoint& point : track.points) {
    const Vec2 scale = meters_per_degree((point.at.y + origin.y) / 2);
    point.at = {std::remainder(point.at.x - origin.x, 360) * scale.x,
                (point.at.y - origin.y) * scale.y};
  }
  const std::string where =
      fmt::format("the first point, at longitude {:.7f} and latitude {:.7f}, is 0, 0 in meters",
                  origin.x, origin.y);
  job.assume(where);
  job.toml().comment("Of the track, " + where + ".");
}

// The file's heights keep their shape, but GPS may measure them from another sea level.
void rest_on(const ImportedTerrain& terrain, Vec2 origin, Route& route, ImportJob& job) {
  std::vector<double> ground;
  std::vector<double> gaps;
  for (std::size_t i = 0; i < route.points.size(); ++i) {
    ground.push_back(terrain.height_at(origin + route.points[i]));
    gaps.push_back(ground[i] - route.heights[i]);
  }
  if (!varies(route.heights)) {
    job.assume("the road follows the terrain, as the file has no heights");
    route.heights = std::move(ground);
    return;
  }
  const auto median = gaps.begin() + std::ssize(gaps) / 2;
  std::ranges::nth_element(gaps, median);
  job.assume(fmt::format(
      "the road keeps its heights, moved by {:.1f} m to meet the terrain (--ignore-heights)",
      *median));
  for (double& height : route.heights) height += *median;
}

// Gives the road its final heights, and returns the land under it. Nothing if all is flat.
std::optional<HeightGrid> raise_track(const TrackOptions& options,
                                      const std::optional<ImportedTerrain>& terrain,
                                      TrackLayout& layout, ImportJob& job) {
  if (options.cell) return std::nullopt;
  Road road = resampled(layout.road, 2 * point_spacing(layout.road.route));
  const std::vector<Crossing> crossings = find_crossings(road.route, job);
  const bool has_bridges = !crossings.empty() && !options.no_bridges;
  if (!terrain && !has_bridges && !varies(road.route.heights) && largest_of(road.banking) == 0)
    return std::nullopt;
  if (terrain) rest_on(*terrain, layout.origin, road.route, job);
  smooth_heights(road, job);
  lean_into_bends(road, job);
  if (has_bridges) raise_bridges(crossings, road.route, job);
  level_overlaps(road.route);
  layout.road = std::move(road);
  return terrain ? terrain->part(layout.origin, layout.terrain_size)
                 : land_around(layout.road.route, crossings, layout.terrain_size);
}

void write_plane(const TrackOptions& options, const TrackLayout& layout, ImportJob& job) {
  job.assume(options.cell ? "the road is flat and bare, as it is painted (--cell)"
                          : "the ground is flat, as the file has no heights (--terrain)");
  TomlWriter& level = job.toml();
  level.table("terrain");
  level.point("size_m", layout.terrain_size);
  if (options.cell) level.number("cell_m", *options.cell);
  level.text("surface", "grass");
}

void write_surfaces(const TrackOptions& options, TomlWriter& level) {
  level.table("surface", "verge");
  level.number("friction", 0.8);
  level.number("rolling_resistance", 0.015);
  level.text("color", is_dressed(options) ? "#56893c" : "#b5a67e");
  level.table("surface", "line");
  level.text("color", "#e2e0d6");
}

void write_race(const TrackOptions& options, const TrackLayout& layout, TomlWriter& level) {
  level.table("race");
  level.comment("The checkpoints, the grid and the spawn points are laid out along the road.");
  level.text("route", layout.road.route.name);
  level.number("laps", layout.road.route.closed ? options.laps : 1);
  if (!layout.road.route.closed) {
    level.number("start_m", layout.lead_in);
    level.number("finish_m", layout.lead_in + layout.length);
  }
  // The route is narrower than the road by twice the offset. A car in the run-off is still racing.
  const double slack =
      std::max(is_dressed(options) ? 6.0 : 2.0, std::ceil(2 * largest_of(layout.road.offsets)));
  level.number("margin_m", std::min(options.verge + slack, 200.0));
  level.number("grid_places", options.grid_places);
}

void write_road(const TrackOptions& options, const TrackLayout& layout, bool has_heights,
                TomlWriter& level) {
  constexpr double kCutBank = 30;  // m
  const Route& route = layout.road.route;
  level.next_table("road");
  level.text("name", route.name);
  level.flag("closed", route.closed);
  level.text("surface", "asphalt");
  level.text("line_surface", "line");
  if (!options.cell) {
    std::vector<double> lines{layout.lead_in};
    if (!route.closed) lines.push_back(layout.lead_in + layout.length);
    level.numbers("cross_lines_m", lines);
  }
  level.text("verge_surface", "verge");
  level.number("verge_m", options.verge);
  if (options.cell || has_heights) level.number("bank_m", has_heights ? kCutBank : 0);
  // Just enough to round the joints between its points.
  if (has_heights) level.number("smoothing_m", std::ceil(point_spacing(route)));
  if (!varies(route.widths)) level.number("width_m", route.widths.front());
  level.points("points_m", route.points);
  if (varies(route.widths)) level.numbers("widths_m", route.widths);
  if (largest_of(layout.road.offsets) > 1e-3) level.numbers("offsets_m", layout.road.offsets);
  if (has_heights) level.numbers("heights_m", route.heights);
  if (largest_of(layout.road.banking) > 0) level.numbers("banking_deg", layout.road.banking);
  if (!is_dressed(options)) return;
  level.table("road.dressing");
  for (const std::string_view part : dressing_parts())
    level.flag(part, std::ranges::count(options.without, part) == 0);
}

void import_track(const TrackOptions& options, ImportJob& job) {
  for (const std::string& part : options.without) {
    if (const auto parts = dressing_parts(); std::ranges::count(parts, part) == 0)
      throw InputError(fmt::format("--without: {} is no part of the dressing; {}", in_quotes(part),
                                   suggest_choice(part, parts)));
  }
  job.progress().start("reading " + job.source());
  TrackFile track = read_track(options, job);
  std::optional<ImportedTerrain> terrain;
  if (options.terrain) {
    terrain.emplace(*options.terrain).locate(track, job);
  } else if (track.in_degrees) {
    turn_degrees_to_meters(track, job);
  }
  fill_missing_heights(track.points, options.ignore_heights || options.cell);
  TrackLayout layout = lay_out_track(options, std::move(track), job);
  job.assume(options.reverse ? "the race starts at the first point, or at the last of an open track"
                             : "the race starts at the first point, toward the second (--reverse)");
  const auto [narrowest, widest] = std::ranges::minmax(layout.road.route.widths);
  job.progress().start(fmt::format("laying {:.0f} m of road, {:.1f} to {:.1f} m wide",
                                   layout.length, narrowest, widest));
  if (layout.origin != Vec2{}) {
    job.toml().comment(fmt::format("Add [{:.0f}, {:.0f}] to a place for the {}'s coordinates.",
                                   layout.origin.x, layout.origin.y,
                                   terrain ? "terrain" : "track"));
  }
  const std::optional<HeightGrid> land = raise_track(options, terrain, layout, job);
  land ? write_terrain(*land, job) : write_plane(options, layout, job);
  write_surfaces(options, job.toml());
  write_race(options, layout, job.toml());
  write_road(options, layout, land.has_value(), job.toml());
}

}  // namespace

Import add_track_options(CommandLine& command) {
  const auto options = std::make_shared<TrackOptions>();
  command
      .text("--columns", options->columns,
            "What each column is, in place of a header: x, y, lon, lat, z, right, left, width, "
            "banking or -")
      .value_name("NAME,...");
  command.text("--line", options->line, "The line to take from a file that has several")
      .value_name("NAME");
  command.flag("--reverse", options->reverse, "The race runs against the order of the points");
  const auto open = command.flag("--open", options->open, "The track runs from point to point");
  command.flag("--closed", options->closed, "The track is a closed lap").excludes(open);
  const auto scale =
      command.number("--scale", options->scale, 1e-9, 1e6, "Multiplies every length in the file");
  command.number("--width", options->width, kMinRoadWidth, kMaxRoadWidth,
                 "The road's width in meters, in place of the file's");
  command.number("--verge", options->verge, 0, 100, "Meters of verge on each side");
  command.number("--smooth", options->smooth, 0, 1000, "Evens out noise over this many meters");
  const auto terrain = command
                           .text("--terrain", options->terrain,
                                 "Lays the track over this imported terrain of the same place")
                           .value_name("DIR")
                           .excludes(scale);
  command.flag("--ignore-heights", options->ignore_heights,
               "Leaves out the file's heights and banking");
  command.flag("--no-bridges", options->no_bridges,
               "Leaves a crossing as level as the file has it");
  command.flag("--bare", options->bare, "Leaves out all of the dressing");
  command
      .text("--without", options->without,
            fmt::format("A part of the dressing to leave out: {}. May be repeated",
                        fmt::join(dressing_parts(), ", ")))
      .value_name("PART");
  command
      .number(
          "--cell", options->cell, 0.1, 10,
          "Paints a flat, bare road on a terrain with cells of this size, which can then be shaped")
      .value_name("METERS")
      .excludes(terrain);
  command.number("--laps", options->laps, 1, 1000, "The number of laps in a race");
  command.number("--grid", options->grid_places, 1, 256,
                 "The number of places on the starting grid");
  return [options](ImportJob& job) { import_track(*options, job); };
}

}  // namespace switchback::importer
