#include "server/tools/import/track/line_cleanup.h"

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <span>
#include <utility>

#include "common/content/road/center_line.h"
#include "common/core/scalar.h"

namespace switchback::importer {
namespace {

TrackPoint mean_of(std::span<const TrackPoint> points) {
  TrackPoint sum;
  for (const TrackPoint& point : points) {
    sum.at = sum.at + point.at;
    for (const auto value : kTrackValues) sum.*value += point.*value;
  }
  const double share = 1 / static_cast<double>(points.size());
  sum.at = sum.at * share;
  for (const auto value : kTrackValues) sum.*value *= share;
  return sum;
}

// Each run of points within `gap` of its first becomes their mean. The line's ends stay.
std::vector<TrackPoint> merged(const std::vector<TrackPoint>& points, double gap, bool closed) {
  std::vector<TrackPoint> kept;
  for (std::size_t first = 0, end = 0; first < points.size(); first = end) {
    while (end < points.size() && length(points[end].at - points[first].at) < gap) ++end;
    kept.push_back(mean_of(std::span(points).subspan(first, end - first)));
  }
  kept.front() = points.front();
  if (!closed && kept.size() > 1) kept.back() = points.back();
  if (closed && length(kept.back().at - kept.front().at) < gap / 2) kept.pop_back();
  return kept;
}

}  // namespace

Route route_of(const std::vector<TrackPoint>& points, bool closed) {
  Route route{.name = "track", .closed = closed};
  for (const TrackPoint& point : points) {
    route.points.push_back(point.at);
    route.widths.push_back(point.left + point.right);
    route.heights.push_back(point.height);
  }
  return route;
}

void merge_stops(std::vector<TrackPoint>& points) {
  constexpr int kRounds = 4;
  constexpr double kMinDetour = 1.3;  // the way through a stop, over the straight way
  const auto leg = [&](std::size_t from, std::size_t to) {
    return points[to].at - points[from].at;
  };
  for (int round = 0; round < kRounds; ++round) {
    std::vector<TrackPoint> kept;
    std::size_t done = 0;
    for (std::size_t i = 1; i + 1 < points.size(); ++i) {
      if (dot(leg(i - 1, i), leg(i, i + 1)) >= -0.2 * length(leg(i - 1, i)) * length(leg(i, i + 1)))
        continue;
      const double reach = 0.7 * (points[i].left + points[i].right);
      std::size_t first = i;
      std::size_t end = i + 1;
      double way = 0;
      for (; first > done && length(leg(i, first - 1)) < reach; --first)
        way += length(leg(first - 1, first));
      for (; end < points.size() && length(leg(i, end)) < reach; ++end)
        way += length(leg(end - 1, end));
      const bool is_stop = way > kMinDetour * length(leg(first, end - 1));
      for (; done < (is_stop ? first : end); ++done) kept.push_back(points[done]);
      if (is_stop) kept.push_back(mean_of(std::span(points).subspan(first, end - first)));
      done = end;
      i = end - 1;
    }
    for (; done < points.size(); ++done) kept.push_back(points[done]);
    if (kept.size() == points.size() || kept.size() < 2) return;
    points = std::move(kept);
  }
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
