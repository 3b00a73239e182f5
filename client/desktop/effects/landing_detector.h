// Notices vehicles that come down from a jump, which the simulation has no event for.
#pragma once

#include <map>
#include <optional>

#include "common/vehicle/telemetry.h"
#include "common/vehicle/vehicle_state.h"

namespace switchback::desktop {

struct Landing {
  Vec3 position;
  double speed = 0;  // m/s toward the ground or the water
  bool on_water = false;
};

class LandingDetector {
 public:
  // A shorter flight is a bounce, or a correction that has lifted a vehicle that was down.
  static constexpr double kMinFlight = 0.3;  // s
  static constexpr double kMinSpeed = 2;     // m/s, as after a fall of 20 cm

  // Call it many times a second for each vehicle. `now` is in seconds.
  std::optional<Landing> update(const VehicleState& state, const Telemetry& telemetry, double now);
  // Forgets vehicles that are no longer updated.
  void drop_stale(double now);

 private:
  struct Flight {
    double start = 0;
    double updated = 0;
    Vec3 velocity;
    std::uint8_t respawns = 0;
  };

  std::map<VehicleId, Flight> flights_;
};

}  // namespace switchback::desktop
