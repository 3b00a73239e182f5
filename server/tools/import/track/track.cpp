// switchback-import track: a center line becomes a road to race on.
#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "common/content/level/center_line.h"
#include "common/content/level/course_layout.h"
#include "common/core/box.h"
#include "server/tools/import/job/subcommand.h"
#include "server/tools/import/track/line_cleanup.h"
#include "server/tools/import/track/track_file.h"
#include "server/tools/import/units.h"

namespace switchback::importer {
namespace {

// Lengths are in meters.
constexpr double kDefaultWidth = 12;
constexpr double kMinRoadWidth = 1;
constexpr double kMaxRoadWidth = 200;
constexpr double kMinTrackLength = 30;
constexpr double kRunOut = 150;  // after the finish of a point-to-point track

struct TrackOptions {
  std::optional<std::string> columns;
  bool open = false;
  bool closed = false;
  double scale = 1;
  std::optional<double> width;
  double verge = 4;
  double smooth = 0;
  std::optional<double> cell;
  int laps = Course{}.laps;
  int grid_places = RaceParams{}.grid_places;
};

struct TrackLayout {
  Route road;
  std::vector<double> offsets;
  double length = 0;  // of a lap, or from start to finish
  double lead_in = 0;
  Vec2 origin;  // in the track's own coordinates
  Vec2 terrain_size;
};

double largest_offset(const TrackLayout& layout) {
  const auto [least, most] = std::ranges::minmax(layout.offsets);
  return std::max(-least, most);
}

void apply_scale_and_width(const TrackOptions& options, TrackFile& track, ImportJob& job) {
  if (!track.has_widths && !options.width) {
    job.assume(fmt::format("the road is {} m wide (--width)", kDefaultWidth));
  }
  for (TrackPoint& point : track.points) {
    point = {point.at * options.scale, point.right * options.scale, point.left * options.scale};
    if (options.width || !track.has_widths) {
      point.right = point.left = options.width.value_or(kDefaultWidth) / 2;
    }
    const double width = point.right + point.left;
    if (width >= kMinRoadWidth && width <= kMaxRoadWidth) continue;
    job.refuse(fmt::format(
        "the road is {:g} m wide at point {}, and must be from {} to {} m. If the file is not in "
        "meters, give --scale with the meters in its unit. If that column is no width, "
        "`--width {}` would fit",
        width, &point - track.points.data() + 1, kMinRoadWidth, kMaxRoadWidth, kDefaultWidth));
  }
}

// Straight on from both ends, for the grid and for stopping.
void extend_ends(const TrackOptions& options, TrackLayout& layout) {
  Route& road = layout.road;
  const Station start = CenterLine(road).station(0);
  const Station finish = CenterLine(road).station(CenterLine(road).length());
  layout.lead_in = grid_length(options.grid_places, start.width) + 10;
  // A point close to each end keeps the spline straight beyond it.
  for (const double share : {0.02, 1.0}) {
    road.points.insert(road.points.begin(), start.at - start.ahead * (share * layout.lead_in));
    road.widths.insert(road.widths.begin(), start.width);
    road.points.push_back(finish.at + finish.ahead * (share * kRunOut));
    road.widths.push_back(finish.width);
    layout.offsets.insert(layout.offsets.begin(), layout.offsets.front());
    layout.offsets.push_back(layout.offsets.back());
  }
  const Route line = splined(road);
  layout.length = CenterLine(line).length() - layout.lead_in - kRunOut;
}

Box bounds_of(const Route& road) {
  Box bounds;
  for (const Vec2 point : splined(road).points) bounds = bounds.with(Vec3{point.x, point.y, 0});
  return bounds;
}

double longer_side(const Box& box) { return 2 * std::max(box.half_size().x, box.half_size().y); }

[[noreturn]] void refuse_size(const TrackOptions& options, const TrackLayout& layout,
                              const ImportJob& job) {
  const Box bounds = bounds_of(layout.road);
  // What was added at the ends does not shrink, and a narrower road needs a longer grid.
  const double added = layout.road.closed ? 0 : 2 * layout.lead_in + kRunOut;
  const double room = kMaxLevelSize - 2 * (kMaxRoadWidth + options.verge) - added;
  const double scale = round_down_two_digits(options.scale * room / longer_side(bounds));
  const bool gets_narrow = std::ranges::min(layout.road.widths) * scale / options.scale < 6;
  job.refuse(fmt::format(
      "is {:.0f} by {:.0f} m, and a level is at most {} m across. `--scale {:g}{}` would fit",
      2 * bounds.half_size().x, 2 * bounds.half_size().y, kMaxLevelSize, scale,
      gets_narrow && !options.width ? fmt::format(" --width {}", kDefaultWidth) : ""));
}

// A terrain is centered on the origin. The track keeps its coordinates where that costs nothing.
void place_on_terrain(const TrackOptions& options, TrackLayout& layout, ImportJob& job) {
  constexpr double kFarOff = 1000;
  const double edge = std::ranges::max(layout.road.widths) / 2 + options.verge + 2;
  const Box bounds = bounds_of(layout.road).grown(edge);
  if (longer_side(bounds) > kMaxLevelSize) refuse_size(options, layout, job);

  const Box ground = bounds.grown(options.cell ? 60 : 300);
  const bool stays = !options.cell && bounds.grown(kFarOff).contains({{}, {}}) &&
                     Box::around({}, Vec3{1, 1, 1} * (kMaxLevelSize / 2)).contains(ground);
  if (!stays) {
    layout.origin = {std::round(bounds.center().x), std::round(bounds.center().y)};
    job.assume(fmt::format("the track is recentered, so that its {:.0f}, {:.0f} is the origin",
                           layout.origin.x, layout.origin.y));
  }
  for (Vec2& point : layout.road.points) point = point - layout.origin;
  const auto side = [](double low, double high) {
    return std::min(20 * std::ceil(std::max(-low, high) / 10), kMaxLevelSize);
  };
  layout.terrain_size = {side(ground.min.x - layout.origin.x, ground.max.x - layout.origin.x),
                         side(ground.min.y - layout.origin.y, ground.max.y - layout.origin.y)};
}

void check_cell(double cell, Vec2 size, const ImportJob& job) {
  const auto fits = [&](double tried) {
    const Vec2 samples{std::round(size.x / tried) + 1, std::round(size.y / tried) + 1};
    return std::max(samples.x, samples.y) <= kMaxGridSide &&
           samples.x * samples.y <= kMaxGridSamples;
  };
  if (fits(cell)) return;
  double fitting = std::floor(cell * 10) / 10 + 0.1;
  while (!fits(fitting)) fitting += 0.1;
  job.refuse(
      fmt::format("needs a terrain of {} by {} m, which is too many cells of {} m. `--cell {:g}` "
                  "would fit, and with no --cell the road's edges are exact",
                  size.x, size.y, cell, fitting));
}

TrackLayout lay_out(const TrackOptions& options, TrackFile& track, ImportJob& job) {
  apply_scale_and_width(options, track, job);
  const std::optional<bool> told =
      options.open || options.closed ? std::optional(options.closed) : std::nullopt;
  const bool closed = trim_to_one_lap(track.points, told, job);
  if (options.smooth > 0) track.points = smoothed(track.points, closed, options.smooth);
  const Road road = road_along(track.points, closed);
  TrackLayout layout{road.route, road.offsets};
  if (const Route line = splined(layout.road); !line.points.empty()) {
    layout.length = CenterLine(line).length();
  }
  if (layout.length < kMinTrackLength) {
    job.refuse(
        fmt::format("is under {} m long, or a lap of under three points; if it is in degrees, give "
                    "`--columns {}` or `--columns {}`, and if in another unit, --scale with the "
                    "meters in one",
                    kMinTrackLength, renamed_header(track.columns, "lon", "lat"),
                    renamed_header(track.columns, "lat", "lon")));
  }
  if (!closed) extend_ends(options, layout);
  place_on_terrain(options, layout, job);
  if (options.cell) check_cell(*options.cell, layout.terrain_size, job);
  return layout;
}

void write_ground(const TrackOptions& options, const TrackLayout& layout, LevelWriter& level) {
  level.table("terrain");
  level.point("size_m", layout.terrain_size);
  if (options.cell) level.number("cell_m", *options.cell);
  level.text("surface", "grass");
  level.table("surface", "verge");
  level.number("friction", 0.8);
  level.number("rolling_resistance", 0.015);
  level.text("color", "#b5a67e");
  level.table("surface", "line");
  level.text("color", "#e2e0d6");
}

void write_race(const TrackOptions& options, const TrackLayout& layout, LevelWriter& level) {
  level.table("race");
  level.comment("The checkpoints, the grid and the spawn points are laid out along the road.");
  level.text("route", layout.road.name);
  level.number("laps", layout.road.closed ? options.laps : 1);
  if (!layout.road.closed) {
    level.number("start_m", layout.lead_in);
    level.number("finish_m", layout.lead_in + layout.length);
  }
  // The route is narrower than the road by twice the offset.
  level.number(
      "margin_m",
      std::min(options.verge + std::max(2.0, std::ceil(2 * largest_offset(layout))), 200.0));
  level.number("grid_places", options.grid_places);
}

void write_road(const TrackOptions& options, const TrackLayout& layout, LevelWriter& level) {
  const Route& road = layout.road;
  level.next_table("road");
  level.text("name", road.name);
  level.flag("closed", road.closed);
  level.text("surface", "asphalt");
  level.text("line_surface", "line");
  if (!options.cell) {
    std::vector<double> lines{layout.lead_in};
    if (!road.closed) lines.push_back(layout.lead_in + layout.length);
    level.numbers("cross_lines_m", lines);
  }
  level.text("verge_surface", "verge");
  level.number("verge_m", options.verge);
  if (options.cell) level.number("bank_m", 0);
  const auto [narrowest, widest] = std::ranges::minmax(road.widths);
  const bool is_even = widest - narrowest < 1e-4;
  if (is_even) level.number("width_m", widest);
  level.points("points_m", road.points);
  if (!is_even) level.numbers("widths_m", road.widths);
  if (largest_offset(layout) > 1e-3) level.numbers("offsets_m", layout.offsets);
}

void import_track(const TrackOptions& options, ImportJob& job) {
  job.progress().start("reading " + job.source());
  TrackFile track = read_track(job, options.columns);
  if (track.origin_deg) {
    const std::string where =
        fmt::format("the first point, at longitude {:.7f} and latitude {:.7f}, is 0, 0 in meters",
                    track.origin_deg->x, track.origin_deg->y);
    job.assume(where);
    job.level().comment("Of the track, " + where + ".");
  }
  const TrackLayout layout = lay_out(options, track, job);
  job.assume("the ground is flat, and the race starts at the first point, toward the second");
  const auto [narrowest, widest] = std::ranges::minmax(layout.road.widths);
  job.progress().start(fmt::format("laying {:.0f} m of road, {:.1f} to {:.1f} m wide",
                                   layout.length, narrowest, widest));
  if (layout.origin != Vec2{}) {
    job.level().comment(fmt::format("Add [{:.0f}, {:.0f}] to a place for the track's coordinates.",
                                    layout.origin.x, layout.origin.y));
  }
  write_ground(options, layout, job.level());
  write_race(options, layout, job.level());
  write_road(options, layout, job.level());
}

}  // namespace

Import add_track_options(CommandLine& command) {
  const auto options = std::make_shared<TrackOptions>();
  command
      .text("--columns", options->columns,
            "What each column is, in place of a header: x, y, lon, lat, right, left, width or -")
      .value_name("NAME,...");
  const auto open = command.flag("--open", options->open, "The track runs from point to point");
  command.flag("--closed", options->closed, "The track is a closed lap").excludes(open);
  command.number("--scale", options->scale, 1e-9, 1e6, "Multiplies every length in the file");
  command.number("--width", options->width, kMinRoadWidth, kMaxRoadWidth,
                 "The road's width in meters, in place of the file's");
  command.number("--verge", options->verge, 0, 100, "Meters of verge on each side");
  command.number("--smooth", options->smooth, 0, 1000, "Evens out noise over this many meters");
  command
      .number("--cell", options->cell, 0.1, 10,
              "Paints the road on a terrain with cells of this size, which can then be shaped")
      .value_name("METERS");
  command.number("--laps", options->laps, 1, 1000, "The number of laps in a race");
  command.number("--grid", options->grid_places, 1, 256,
                 "The number of places on the starting grid");
  return [options](ImportJob& job) { import_track(*options, job); };
}

}  // namespace switchback::importer
