#include "server/tools/import/track/crossings.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "common/content/road/point_grid.h"
#include "common/platform/log.h"

namespace switchback::importer {
namespace {

// In meters.
constexpr double kShortestLoop = 100;
constexpr double kBridgeRise = 6.5;  // from one road's surface to the other's
constexpr double kLowestBridge = 5.5;
constexpr double kRampLength = 150;

double rise_at(const Crossing& crossing, const Route& route) {
  return route.heights[crossing.points[1]] - route.heights[crossing.points[0]];
}

bool is_too_low(const Crossing& crossing, const Route& route) {
  return std::abs(rise_at(crossing, route)) < kLowestBridge;
}

void raise_bridge(const Crossing& crossing, Route& route) {
  constexpr double kClearlyHigher = 1;
  const double rise = rise_at(crossing, route);
  const bool later_is_over = rise > -kClearlyHigher;
  const double lift = kBridgeRise - (later_is_over ? rise : -rise);
  const double spacing = length(route.points[1] - route.points[0]);
  const double level = std::min(crossing.overlap, crossing.way_round / 5);
  const double ramp = std::min(kRampLength, crossing.way_round - 2 * level);
  const std::ptrdiff_t count = std::ssize(route.points);
  const auto reach =
      std::min(static_cast<std::ptrdiff_t>((level + ramp) / spacing), (count - 1) / 2);
  for (std::ptrdiff_t step = -reach; step <= reach; ++step) {
    std::ptrdiff_t i = static_cast<std::ptrdiff_t>(crossing.points[later_is_over ? 1 : 0]) + step;
    if (route.closed) i = (i + count) % count;
    const double past = std::abs(static_cast<double>(step)) * spacing - level;
    if (i >= 0 && i < count) route.heights.begin()[i] += lift * smoothstep(1 - past / ramp);
  }
}

}  // namespace

std::vector<Crossing> find_crossings(const Route& route, const ImportJob& job) {
  constexpr double kMinSine = 0.15;
  constexpr double kMaxVisits = 1e7;
  const std::vector<Vec2>& points = route.points;
  const std::size_t legs = points.size() - (route.closed ? 0 : 1);
  const auto leg = [&](std::size_t i) { return points[(i + 1) % points.size()] - points[i]; };
  const double spacing = length(leg(0));
  const PointGrid grid(points, 2.5 * spacing);
  if (grid.cost() > kMaxVisits)
    job.refuse("runs over itself again and again; export one lap of it");
  std::vector<Crossing> crossings;
  for (std::size_t i = 0; i < legs; ++i) {
    grid.for_each_near(points[i], [&](std::size_t j) {
      if (j <= i || j >= legs) return;
      const double way_round =
          spacing * static_cast<double>(route.closed ? std::min(j - i, legs - (j - i)) : j - i);
      const double area = cross(leg(i), leg(j));
      const double sine = std::abs(area) / square(spacing);
      if (way_round < kShortestLoop || sine < kMinSine) return;
      // A little past each leg's ends, so that a crossing at a point is not missed.
      const Vec2 shares =
          Vec2{cross(points[j] - points[i], leg(j)), cross(points[j] - points[i], leg(i))} *
          (1 / area);
      if (std::max(std::abs(shares.x - 0.5), std::abs(shares.y - 0.5)) > 0.51) return;
      const bool is_known = !crossings.empty() &&
                            length(points[crossings.back().points[0]] - points[i]) < 2 * spacing;
      if (!is_known)
        crossings.push_back(
            {{i, j}, (route.widths[i] + route.widths[j]) / 2 / sine + spacing, way_round});
    });
  }
  return crossings;
}

// A ramp may spoil a crossing nearby, so it goes over them a few times.
void raise_bridges(const std::vector<Crossing>& crossings, Route& route, ImportJob& job) {
  constexpr int kRounds = 6;
  const auto low = [&](const Crossing& crossing) { return is_too_low(crossing, route); };
  if (const auto count = std::ranges::count_if(crossings, low); count > 0) {
    const Vec2 at = route.points[std::ranges::find_if(crossings, low)->points[0]];
    job.assume(fmt::format("it crosses itself on a bridge at {:.0f}, {:.0f}{} (--no-bridges)", at.x,
                           at.y,
                           count > 1 ? fmt::format(", and in {} more places", count - 1) : ""));
  }
  for (int round = 0; round < kRounds; ++round) {
    for (const Crossing& crossing : crossings) {
      if (low(crossing)) raise_bridge(crossing, route);
    }
  }
  if (const auto left = std::ranges::find_if(crossings, low); left != crossings.end()) {
    const Vec2 at = route.points[left->points[0]];
    log::warning("the crossing at {:.0f}, {:.0f} is too near others for a bridge to clear it", at.x,
                 at.y);
  }
}

}  // namespace switchback::importer
