#include "server/tools/import/track/line_cleanup.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <cstddef>

#include "common/content/road/center_line.h"
#include "common/core/scalar.h"

namespace switchback::importer {
namespace {

constexpr double kSamePlace = 0.05;

Route route_of(const std::vector<TrackPoint>& points, bool closed) {
  Route route{.name = "track", .closed = closed};
  for (const TrackPoint& point : points) {
    route.points.push_back(point.at);
    route.widths.push_back(point.left + point.right);
    route.heights.push_back(point.height);
  }
  return route;
}

bool lies_near(Vec2 at, const std::vector<TrackPoint>& points, std::size_t count, double reach) {
  for (std::size_t i = 1; i < count; ++i) {
    const Vec2 run = points[i].at - points[i - 1].at;
    const Vec2 offset = at - points[i - 1].at;
    if (length(offset - run * saturate(dot(offset, run) / (dot(run, run) + 1e-12))) < reach) {
      return true;
    }
  }
  return false;
}

// How many points come before the line crosses its start again, to end on its own track.
std::optional<std::size_t> first_lap_size(const std::vector<TrackPoint>& points) {
  const Route route = route_of(points, false);
  const Station start = CenterLine(route).station(0);
  double travel = 0;
  for (std::size_t i = 1; i < points.size(); ++i) {
    const Vec2 from = points[i - 1].at - start.at;
    const Vec2 to = points[i].at - start.at;
    travel += length(to - from);
    const double before = dot(from, start.ahead) + kSamePlace;
    const double after = dot(to, start.ahead) + kSamePlace;
    if (travel < 5 * start.width || before >= 0 || after < 0) continue;
    const Vec2 crossing = from + (to - from) * (before / (before - after));
    if (length(crossing) > start.width / 2 || after - before < 0.8 * length(to - from)) continue;
    if (!lies_near(points.back().at, points, i, start.width / 2)) break;
    return i;
  }
  return std::nullopt;
}

// The ends are about as close as other neighbors, or very close for the length of the line.
bool ends_meet(const std::vector<TrackPoint>& points) {
  double total = 0;
  double longest = 0;
  for (std::size_t i = 1; i < points.size(); ++i) {
    const double leg = length(points[i].at - points[i - 1].at);
    total += leg;
    longest = std::max(longest, leg);
  }
  const Vec2 gap = points.front().at - points.back().at;
  const auto runs_along_gap = [&](Vec2 leg) {
    return dot(leg, gap) > 0.9 * length(leg) * length(gap);
  };
  // A wide gap can only be a straight, which the line enters and leaves without turning.
  const bool is_straight = runs_along_gap(points[1].at - points[0].at) &&
                           runs_along_gap(points.back().at - points[points.size() - 2].at);
  return (is_straight || length(gap) <= 0.4 * total) &&
         length(gap) <= std::max(1.5 * longest, 0.02 * total);
}

// Each run of points within `gap` of its first becomes their mean. The line's ends stay.
std::vector<TrackPoint> merged(const std::vector<TrackPoint>& points, double gap, bool closed) {
  std::vector<TrackPoint> kept;
  for (std::size_t first = 0, end = 0; first < points.size(); first = end) {
    TrackPoint sum;
    for (; end < points.size() && length(points[end].at - points[first].at) < gap; ++end) {
      sum.at = sum.at + points[end].at;
      for (const auto value : kTrackValues) sum.*value += points[end].*value;
    }
    const double share = 1 / static_cast<double>(end - first);
    sum.at = sum.at * share;
    for (const auto value : kTrackValues) sum.*value *= share;
    kept.push_back(sum);
  }
  kept.front() = points.front();
  if (!closed && kept.size() > 1) kept.back() = points.back();
  if (closed && length(kept.back().at - kept.front().at) < gap / 2) kept.pop_back();
  return kept;
}

}  // namespace

bool trim_to_one_lap(std::vector<TrackPoint>& points, std::optional<bool> closed, ImportJob& job) {
  if (closed == false) return false;
  const auto is_start = [&](const TrackPoint& point) {
    return length(point.at - points.front().at) < kSamePlace;
  };
  const bool repeats_start = is_start(points.back());
  while (points.size() > 2 && is_start(points.back())) points.pop_back();
  if (const auto size = first_lap_size(points)) {
    job.assume(fmt::format("the lap ends after {} points, as the other {} go round again", *size,
                           points.size() - *size));
    points.resize(*size);
    return true;
  }
  if (closed || repeats_start) return true;
  const bool is_lap = ends_meet(points);
  job.assume(fmt::format(
      "it is {}, as its ends are {:.0f} m apart ({})", is_lap ? "a lap" : "point to point",
      length(points.back().at - points.front().at), is_lap ? "--open" : "--closed"));
  return is_lap;
}

Road resampled(Road road, double spacing) {
  const Route knots = road.route;
  road.route.points = splined(knots, spacing).points;
  for (std::vector<double>* values : road.values())
    *values = splined_values(knots, *values, spacing);
  return road;
}

std::vector<TrackPoint> smoothed(const std::vector<TrackPoint>& points, bool closed,
                                 double distance) {
  const Route whole = route_of(points, closed);
  const double spacing = point_spacing(whole);
  const Route even = splined(whole, spacing);
  if (even.points.empty()) return points;

  const auto blur = [&](const std::vector<double>& values) {
    return blurred(values, static_cast<std::size_t>(std::ceil(distance / 2 / spacing)), closed);
  };
  const auto blur_axis = [&](double Vec2::* axis) {
    std::vector<double> values(even.points.size());
    std::ranges::transform(even.points, values.begin(), axis);
    return blur(values);
  };
  const std::vector<double> x = blur_axis(&Vec2::x);
  const std::vector<double> y = blur_axis(&Vec2::y);
  std::vector<TrackPoint> result(x.size());
  for (std::size_t i = 0; i < x.size(); ++i) result[i].at = {x[i], y[i]};
  for (const auto value : kTrackValues) {
    std::vector<double> values(points.size());
    std::ranges::transform(points, values.begin(), value);
    values = blur(splined_values(whole, values, spacing));
    for (std::size_t i = 0; i < x.size(); ++i) result[i].*value = values[i];
  }
  return result;
}

// A surveyed line is smooth, and the noise is in its widths. So only their trend may move it.
Road road_along(const std::vector<TrackPoint>& points, bool closed) {
  constexpr double kTrend = 150;  // meters each way
  const std::vector<TrackPoint> kept =
      merged(points, 0.7 * point_spacing(route_of(points, closed)), closed);
  const std::size_t count = kept.size();
  if (count < (closed ? 3U : 2U)) return {};
  Road road{route_of(kept, closed)};
  for (const TrackPoint& point : kept) {
    road.offsets.push_back((point.left - point.right) / 2);
    road.banking.push_back(point.banking);
  }
  const double gap = std::max(CenterLine(road.route).length() / static_cast<double>(count), 0.1);
  const std::vector<double> trend =
      blurred(road.offsets, static_cast<std::size_t>(kTrend / gap), closed);
  for (std::size_t i = 0; i < count; ++i) {
    const std::size_t before = closed || i > 0 ? (i + count - 1) % count : i;
    const std::size_t after = closed || i + 1 < count ? (i + 1) % count : i;
    const Vec2 ahead = kept[after].at - kept[before].at;
    road.route.points[i] = kept[i].at + normalized(Vec3{-ahead.y, ahead.x, 0}).xy() * trend[i];
    road.offsets[i] -= trend[i];
  }
  return road;
}

}  // namespace switchback::importer
