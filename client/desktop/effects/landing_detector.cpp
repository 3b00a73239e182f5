#include "client/desktop/effects/landing_detector.h"

namespace switchback::desktop {

std::optional<Landing> LandingDetector::update(const VehicleState& state,
                                               const Telemetry& telemetry, double now) {
  if (!telemetry.on_ground && !telemetry.on_water && !telemetry.chassis_touching) {
    Flight& flight = flights_.try_emplace(state.id, Flight{now}).first->second;
    flight = {flight.respawns == state.respawns ? flight.start : now, now, state.body.velocity,
              state.respawns};
    return std::nullopt;
  }
  const auto ended = flights_.extract(state.id);
  if (ended.empty()) return std::nullopt;
  const Flight& flight = ended.mapped();
  // A chassis that comes down first makes a collision instead.
  if (!telemetry.on_ground && !telemetry.on_water) return std::nullopt;
  if (flight.respawns != state.respawns || now - flight.start < kMinFlight) return std::nullopt;

  Landing landing{state.body.position, -flight.velocity.z, true};
  const auto wheel = std::ranges::find(telemetry.wheels, true, &WheelTelemetry::on_ground);
  if (!telemetry.on_water && wheel != telemetry.wheels.end()) {
    const double height = dot(state.body.position - wheel->contact_point, wheel->normal);
    landing = {state.body.position - wheel->normal * height, -dot(flight.velocity, wheel->normal)};
  }
  return landing.speed >= kMinSpeed ? std::optional(landing) : std::nullopt;
}

void LandingDetector::drop_stale(double now) {
  std::erase_if(flights_,
                [&](const auto& entry) { return now - entry.second.updated > kMinFlight; });
}

}  // namespace switchback::desktop
