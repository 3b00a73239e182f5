#include "server/tools/import/track/elevation.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <limits>
#include <utility>

#include "common/content/level/level_file.h"
#include "common/content/road/center_line.h"

namespace switchback::importer {
namespace {

constexpr double kMaxGrade = 0.6;

// Of a profile's vertical curvature, in 1/m.
struct Roughness {
  double mean = 0;  // the root of the mean square
  double peak = 0;

  Roughness(const std::vector<double>& heights, double spacing) {
    for (std::size_t i = 2; i < heights.size(); ++i) {
      const double curvature = (heights[i - 2] - 2 * heights[i - 1] + heights[i]) / square(spacing);
      mean += square(curvature) / static_cast<double>(heights.size());
      peak = std::max(peak, std::abs(curvature));
    }
    mean = std::sqrt(mean);
  }
  // At 40 m/s these are 0.2 g and 0.8 g.
  bool is_smooth() const { return mean < 1.0 / 800 && peak < 1.0 / 200; }
};

double spacing_of(const Route& route) { return length(route.points[1] - route.points[0]); }

void fill_gaps(std::vector<TrackPoint>& points, double TrackPoint::* value, bool unwanted) {
  const auto is_given = [&](const TrackPoint& point) {
    return !unwanted && !std::isnan(point.*value);
  };
  for (auto first = points.begin(); first != points.end();) {
    const auto next = std::find_if(first, points.end(), is_given);
    const double before = first != points.begin() ? first[-1].*value
                          : next != points.end()  ? *next.*value
                                                  : 0;
    const double after = next != points.end() ? *next.*value : before;
    for (auto gap = first; gap != next; ++gap)
      *gap.*value =
          mix(before, after,
              static_cast<double>(gap - first + 1) / static_cast<double>(next - first + 1));
    first = std::find_if_not(next, points.end(), is_given);
  }
}

// A GPS with no fix writes 0.
bool zeros_are_missing(const std::vector<TrackPoint>& points) {
  bool jumps = false;
  for (std::size_t i = 1; i < points.size(); ++i) {
    const auto [from, to] = std::pair(points[i - 1].height, points[i].height);
    if (to != 0 && std::abs(to) < 5) return false;
    jumps = jumps || (from * to == 0 &&
                      std::abs(to - from) > kMaxGrade * length(points[i].at - points[i - 1].at));
  }
  return jumps;
}

}  // namespace

void fill_missing_heights(std::vector<TrackPoint>& points, bool unwanted) {
  if (zeros_are_missing(points)) {
    for (TrackPoint& point : points) {
      if (point.height == 0) point.height = std::numeric_limits<double>::quiet_NaN();
    }
  }
  for (const auto value : {&TrackPoint::height, &TrackPoint::banking})
    fill_gaps(points, value, unwanted);
}

void smooth_heights(Road& road, ImportJob& job) {
  constexpr double kMaxSmoothing = 70;  // m
  constexpr double kMinGain = 0.85;  // a wider average that leaves more than this takes off hills
  const double spacing = spacing_of(road.route);
  std::vector<double>& heights = road.route.heights;
  const std::vector<double> given = heights;
  std::size_t used = 0;
  for (std::size_t radius = 1; static_cast<double>(radius) * spacing < kMaxSmoothing; radius *= 2) {
    const Roughness before(heights, spacing);
    if (before.is_smooth()) break;
    std::vector<double> smoother = blurred(given, radius, road.route.closed);
    const Roughness after(smoother, spacing);
    if (after.mean > kMinGain * before.mean && after.peak > kMinGain * before.peak) break;
    heights = std::move(smoother);
    used = radius;
  }
  if (used > 0)
    job.assume(
        fmt::format("its heights are rough, so they are averaged over about {:.0f} m each way",
                    static_cast<double>(used) * spacing));
  for (std::size_t i = 1; i < heights.size(); ++i) {
    const double grade = std::abs(heights[i] - heights[i - 1]) / spacing;
    if (grade <= kMaxGrade && std::abs(heights[i]) < kMaxLevelHeight - 100) continue;
    job.refuse(
        fmt::format("is {:.0f} m high with a grade of {:.0f}% after {:.0f} m, and the limits are "
                    "{} m and {:.0f}%. If "
                    "those are no heights in meters, `--ignore-heights` would fit",
                    heights[i], 100 * grade, static_cast<double>(i) * spacing,
                    kMaxLevelHeight - 100, 100 * kMaxGrade));
  }
}

void lean_into_bends(Road& road, ImportJob& job) {
  const std::vector<Vec2>& points = road.route.points;
  double leaning = 0;
  for (std::size_t i = 2; i < points.size(); ++i)
    leaning +=
        road.banking[i - 1] * cross(points[i - 1] - points[i - 2], points[i] - points[i - 1]);
  if (leaning < 0)
    job.assume("its positive banking raises the left edge, as it then leans into the bends");
  for (double& angle : road.banking) {
    if (std::abs(angle) > kMaxBanking)
      job.refuse(
          fmt::format("is banked by {:.0f}°, and the limit is {}°; `--ignore-heights` would fit",
                      std::abs(angle), kMaxBanking));
    angle *= sign(leaning);
  }
}

}  // namespace switchback::importer
