#include "server/tools/import/track/track_layout.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "common/content/level/course_layout.h"
#include "common/content/road/center_line.h"
#include "common/core/box.h"
#include "server/tools/import/track/lap_finder.h"
#include "server/tools/import/units.h"

namespace switchback::importer {
namespace {

// Lengths are in meters.
constexpr double kDefaultWidth = 12;
constexpr double kMinTrackLength = 30;
constexpr double kRunOut = 150;  // after the finish of a point-to-point track

void apply_scale_and_width(const TrackOptions& options, TrackFile& track, ImportJob& job) {
  if (!track.has_widths && !options.width) {
    job.assume(fmt::format("the road is {} m wide (--width)", kDefaultWidth));
  }
  for (TrackPoint& point : track.points) {
    point = {point.at * options.scale, point.right * options.scale, point.left * options.scale,
             point.height * options.scale, point.banking};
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
  Route& road = layout.road.route;
  const Station start = CenterLine(road).station(0);
  const Station finish = CenterLine(road).station(CenterLine(road).length());
  layout.lead_in = grid_length(options.grid_places, start.width) + 10;
  // A point close to each end keeps the spline straight beyond it.
  for (const double share : {0.02, 1.0}) {
    road.points.insert(road.points.begin(), start.at - start.ahead * (share * layout.lead_in));
    road.points.push_back(finish.at + finish.ahead * (share * kRunOut));
    for (std::vector<double>* values : layout.road.values()) {
      values->insert(values->begin(), values->front());
      values->push_back(values->back());
    }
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
  const Box bounds = bounds_of(layout.road.route);
  // What was added at the ends does not shrink, and a narrower road needs a longer grid.
  const double added = layout.road.route.closed ? 0 : 2 * layout.lead_in + kRunOut;
  const double room = kMaxLevelSize - 2 * (kMaxRoadWidth + options.verge) - added;
  const double scale = round_down_two_digits(options.scale * room / longer_side(bounds));
  const bool gets_narrow = std::ranges::min(layout.road.route.widths) * scale / options.scale < 6;
  job.refuse(fmt::format(
      "is {:.0f} by {:.0f} m, and a level is at most {} m across. `--scale {:g}{}` would fit",
      2 * bounds.half_size().x, 2 * bounds.half_size().y, kMaxLevelSize, scale,
      gets_narrow && !options.width ? fmt::format(" --width {}", kDefaultWidth) : ""));
}

// A terrain is centered on the origin. The track keeps its coordinates where that costs nothing.
void place_on_terrain(const TrackOptions& options, TrackLayout& layout, ImportJob& job) {
  constexpr double kFarOff = 1000;
  const double edge = std::ranges::max(layout.road.route.widths) / 2 + options.verge + 2;
  const Box bounds = bounds_of(layout.road.route).grown(edge);
  if (longer_side(bounds) > kMaxLevelSize) refuse_size(options, layout, job);

  const Box ground = bounds.grown(options.cell ? 60 : 300);
  const bool stays = !options.cell && !options.terrain &&
                     bounds.grown(kFarOff).contains({{}, {}}) &&
                     Box::around({}, Vec3{1, 1, 1} * (kMaxLevelSize / 2)).contains(ground);
  if (!stays) {
    layout.origin = {std::round(bounds.center().x), std::round(bounds.center().y)};
    job.assume(fmt::format("the track is recentered, so that its {:.0f}, {:.0f} is the origin",
                           layout.origin.x, layout.origin.y));
  }
  for (Vec2& point : layout.road.route.points) point = point - layout.origin;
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

// A lap keeps its start.
void reverse(std::vector<TrackPoint>& points, bool closed) {
  std::reverse(points.begin() + (closed ? 1 : 0), points.end());
  for (TrackPoint& point : points)
    point = {point.at, point.left, point.right, point.height, -point.banking};
}

}  // namespace

TrackLayout lay_out_track(const TrackOptions& options, TrackFile track, ImportJob& job) {
  apply_scale_and_width(options, track, job);
  merge_stops(track.points);
  const std::optional<bool> told =
      options.open || options.closed ? std::optional(options.closed) : std::nullopt;
  const bool closed = trim_to_one_lap(track.points, told, job);
  if (options.smooth > 0) track.points = smoothed(track.points, closed, options.smooth);
  if (options.reverse) reverse(track.points, closed);
  TrackLayout layout{road_along(track.points, closed)};
  if (const Route line = splined(layout.road.route); !line.points.empty()) {
    layout.length = CenterLine(line).length();
  }
  if (layout.length < kMinTrackLength) {
    job.refuse(fmt::format("is under {} m long, or a lap of under three points{}", kMinTrackLength,
                           track.advice_for_degrees));
  }
  if (!closed) extend_ends(options, layout);
  place_on_terrain(options, layout, job);
  if (options.cell) check_cell(*options.cell, layout.terrain_size, job);
  return layout;
}

}  // namespace switchback::importer
