#include "server/authority/interest.h"

#include <algorithm>

#include "common/core/scalar.h"

namespace switchback {
namespace {

constexpr double kHysteresis = 1.15;
// Meters. Within the first a vehicle may be about to touch; within the second a client predicts it.
constexpr double kTouchingReach = 12;
constexpr double kNearReach = 45;
constexpr double kUrgentTime = 1;  // s

// 2 for a vehicle about to touch, 1 for a near one, and then less with distance. The first two are
// no further apart so that all near vehicles keep at least half the snapshot rate.
double weight_of(double range, double closing_speed) {
  const double soon = range - closing_speed * kUrgentTime;
  if (soon < kTouchingReach) return 2;
  return soon < kNearReach ? 1 : std::max(0.2, 0.5 * kNearReach / soon);
}

}  // namespace

void choose_interests(std::span<const Whereabouts> vehicles, const Whereabouts& focus,
                      std::span<const VehicleId> before, const InterestSettings& settings,
                      std::vector<Interest>& chosen) {
  chosen.clear();
  const double leaving_distance = settings.view_distance * kHysteresis;
  for (std::size_t i = 0; i < vehicles.size(); ++i) {
    const Vec3 offset = vehicles[i].position - focus.position;
    const double range = length(offset);
    const double approach = -dot(offset, vehicles[i].velocity - focus.velocity);
    const double closing_speed = approach > 0 ? approach / range : 0;
    double reach = range - closing_speed * settings.look_ahead;
    if (reach > leaving_distance) continue;
    if (std::ranges::binary_search(before, vehicles[i].id)) reach /= kHysteresis;
    if (reach > settings.view_distance) continue;
    // When there are too many, a vehicle alongside must outrank a fast one far away.
    chosen.push_back(
        {i, std::max(reach, range / 2 / kHysteresis), weight_of(range, closing_speed)});
  }
  if (chosen.size() <= settings.max_in_view) return;
  const auto end = chosen.begin() + static_cast<std::ptrdiff_t>(settings.max_in_view);
  std::ranges::nth_element(chosen, end, {}, &Interest::reach);
  chosen.erase(end, chosen.end());
  std::ranges::sort(chosen, {}, &Interest::index);
}

}  // namespace switchback
