#include "server/tools/import/track/crossings.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <functional>

#include "common/content/road/center_line.h"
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

// On both sides of the crossing, unlike two passes that weave along one road.
bool passes_part(const Crossing& crossing, const Route& route, bool go_same_way) {
  const std::ptrdiff_t count = std::ssize(route.points);
  const auto steps = static_cast<std::ptrdiff_t>(1.5 * crossing.overlap /
                                                 length(route.points[1] - route.points[0]));
  const auto place = [&](std::size_t pass, std::ptrdiff_t step) {
    const std::ptrdiff_t i = static_cast<std::ptrdiff_t>(crossing.points[pass]) + step;
    return route.points.begin()[route.closed ? (i % count + count) % count
                                             : std::clamp<std::ptrdiff_t>(i, 0, count - 1)];
  };
  return std::ranges::all_of(std::array{-steps, steps}, [&](std::ptrdiff_t step) {
    return length(place(0, step) - place(1, go_same_way ? step : -step)) >
           route.widths[crossing.points[0]];
  });
}

// How far each point must rise to meet another pass that it overlaps.
std::vector<double> steps_at_overlaps(const Route& route) {
  constexpr double kLowestRoof = 4;
  const std::size_t count = route.points.size();
  const double spacing = length(route.points[1] - route.points[0]);
  const PointGrid grid(route.points, std::ranges::max(route.widths));
  std::vector<double> steps(count);
  for (std::size_t i = 0; i < count; ++i) {
    double nearest = route.widths[i];
    grid.for_each_near(route.points[i], [&](std::size_t j) {
      const std::size_t apart = std::max(i, j) - std::min(i, j);
      const double way_round =
          spacing * static_cast<double>(route.closed ? std::min(apart, count - apart) : apart);
      const double distance = length(route.points[j] - route.points[i]);
      const double rise = route.heights[j] - route.heights[i];
      if (way_round < kShortestLoop || distance >= nearest || std::abs(rise) > kLowestRoof) return;
      nearest = distance;
      steps[i] = std::max(rise, 0.0);
    });
  }
  return steps;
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
  constexpr double kMinSine = 0.04;
  constexpr double kClearSine = 0.15;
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
      const Crossing crossing{
          {i, j}, (route.widths[i] + route.widths[j]) / 2 / sine + spacing, way_round};
      if (!is_known && (sine > kClearSine || passes_part(crossing, route, dot(leg(i), leg(j)) > 0)))
        crossings.push_back(crossing);
    });
  }
  return crossings;
}

void level_overlaps(Route& route) {
  constexpr double kRampGrade = 0.02;
  constexpr std::size_t kRounding = 2;  // points each way
  std::vector<double> lifts = steps_at_overlaps(route);
  const double fall = kRampGrade * length(route.points[1] - route.points[0]);
  for (int way = 0; way < 2; ++way) {
    for (std::size_t i = 1; i < (route.closed ? 2 : 1) * lifts.size(); ++i)
      lifts[i % lifts.size()] =
          std::max(lifts[i % lifts.size()], lifts[(i - 1) % lifts.size()] - fall);
    std::ranges::reverse(lifts);
  }
  std::ranges::transform(route.heights, blurred(lifts, kRounding, route.closed),
                         route.heights.begin(), std::plus());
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
