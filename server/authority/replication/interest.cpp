#include "server/authority/replication/interest.h"

#include <algorithm>
#include <array>
#include <utility>

#include "common/core/assert.h"
#include "common/core/sorted_table.h"

namespace switchback {
namespace {

constexpr double kHysteresis = 1.15;
// When there are too many, a vehicle alongside must outrank a fast one far away. So none counts as
// more than this many times nearer than it is.
constexpr double kCrowdedReach = 2 * kHysteresis;
constexpr double kHorizonMargin = 1.04;
constexpr double kWidening = 1.25;
constexpr double kRounding = 1 + 1e-9;
// Meters. Within the first a vehicle may be about to touch; within the second a client predicts it.
constexpr double kTouchingReach = 12;
constexpr double kNearReach = 45;
constexpr double kUrgentTime = 1;  // s
// A client's own 1.5 s, and the time for a new view to reach it.
constexpr double kPredictedTime = 1.75;

// 2 for a vehicle about to touch, 1 for a near one, and then less with distance. The first two are
// no further apart so that all near vehicles keep at least half the snapshot rate.
double weight_of(double range, double closing_speed) {
  const double soon = range - closing_speed * kUrgentTime;
  if (soon < kTouchingReach) return 2;
  return soon < kNearReach ? 1 : std::max(0.2, 0.5 * kNearReach / soon);
}

bool contains(std::span<const VehicleId> sorted, VehicleId id) {
  const std::size_t place = count_below(sorted, id);
  return place < sorted.size() && sorted[place] == id;
}

// Finds those whose reach is at most `horizon`.
void gather(const SpatialGrid& grid, const VehicleLocation& focus,
            std::span<const VehicleId> before, const InterestSettings& settings, double horizon,
            std::vector<Interest>& found) {
  found.clear();
  const double limit = std::min(horizon, settings.view_distance);
  const double max_closed = (length(focus.velocity) + grid.top_speed()) * settings.look_ahead;
  const double radius =
      kRounding * std::min(limit * kHysteresis + max_closed, horizon * kCrowdedReach);
  const double farthest = kRounding * limit * kHysteresis;
  const auto evaluate = [&](const VehicleLocation& other) {
    const Vec3 offset = other.position - focus.position;
    const double range = length(offset);
    const double approach = -dot(offset, other.velocity - focus.velocity);
    const double closing_speed = approach > 0 ? approach / range : 0;
    double reach = range - closing_speed * settings.look_ahead;
    if (contains(before, other.id)) reach /= kHysteresis;
    if (reach > settings.view_distance) return;
    reach = std::max(reach, range / kCrowdedReach);
    if (reach <= horizon) {
      found.push_back({other.index, other.id, reach, weight_of(range, closing_speed),
                       range - closing_speed * kPredictedTime});
    }
  };
  // Most of those nearby fall short, and sifting them without a branch is much the faster.
  std::array<const VehicleLocation*, 64> likely;
  std::size_t count = 0;
  const auto evaluate_likely = [&] {
    for (const VehicleLocation* other : std::span(likely).first(std::exchange(count, 0)))
      evaluate(*other);
  };
  grid.for_each_near(focus.position, radius, [&](const VehicleLocation& other) {
    const Vec3 offset = other.position - focus.position;
    const double range = length(offset);
    const double approach = -dot(offset, other.velocity - focus.velocity);
    const double closed_times_range = (approach + std::abs(approach)) / 2 * settings.look_ahead;
    likely[count] = &other;
    count += range * (range - farthest) <= closed_times_range ? 1 : 0;
    if (count == likely.size()) evaluate_likely();
  });
  evaluate_likely();
}

}  // namespace

double choose_interests(const SpatialGrid& grid, const VehicleLocation& focus,
                        std::span<const VehicleId> before, const InterestSettings& settings,
                        double horizon, std::vector<Interest>& chosen) {
  SB_ASSERT(std::ranges::is_sorted(before));
  const std::size_t max_count = settings.max_in_view;
  gather(grid, focus, before, settings, horizon, chosen);
  for (const double wider : {horizon * kWidening, kNoHorizon}) {
    if (chosen.size() >= max_count || horizon == kNoHorizon) break;
    gather(grid, focus, before, settings, wider, chosen);
  }
  double next_horizon = kNoHorizon;
  if (chosen.size() >= max_count && max_count > 0) {
    const auto last = chosen.begin() + static_cast<std::ptrdiff_t>(max_count - 1);
    std::ranges::nth_element(chosen, last, [](const Interest& a, const Interest& b) {
      return a.reach != b.reach ? a.reach < b.reach : a.index < b.index;
    });
    next_horizon = last->reach * kHorizonMargin;
  }
  chosen.resize(std::min(chosen.size(), max_count));
  std::ranges::sort(chosen, {}, &Interest::index);
  return next_horizon;
}

}  // namespace switchback
