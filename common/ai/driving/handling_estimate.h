// What a driver knows of a vehicle's abilities, all of it worked out from the vehicle's spec.
#pragma once

#include <cstddef>

#include "common/core/curve.h"
#include "common/vehicle/parts/part_states.h"
#include "common/vehicle/vehicle_spec.h"

namespace switchback {

struct VehicleParams;

// Accelerations are in m/s², and `friction` is that of the surface.
struct HandlingEstimate {
  HandlingEstimate() = default;
  HandlingEstimate(const VehicleParams& params, const VehicleSpec& spec);

  // The most in a steady turn, short of sliding or tipping over.
  double cornering(double friction) const;
  // The most in a straight line, short of locking either end.
  double braking(double friction) const;
  // The most in a straight line, short of spinning the driven wheels.
  double traction(double friction) const;
  // The angle at full steering input, which many vehicles reduce with speed.
  double lock_at(double speed) const;
  // The slip angle at which the front tires give this share of their grip.
  double slip_angle_for(double share) const;

  struct WheelInfo {
    Vec2 at;
    double radius = 0;
    bool driven = false;
    std::size_t other = 0;  // on its axle, or itself
  };

  double side_grip = 0;  // of the weaker end
  double long_grip = 0;
  double max_cornering = 0;  // whatever the surface
  double max_braking = 0;
  double full_brake = 0;  // at full pedal, if no wheel locked
  double drag = 0;        // over the square of the speed
  double rolling_resistance = 0;

  // Shares of the whole.
  double rear_load = 0.5;
  double rear_brake = 0.5;
  double driven_load = 1;
  double load_transfer = 0;  // from front to rear, for each g

  double pivot_x = 0;  // of the axis that it turns about, ahead of the center of mass
  double tightest_radius = 0;
  Curve lock{{0, 0}};     // radians by speed
  double lean_reach = 0;  // if it leans: tan(steering angle) × v² at the greatest lean
  double peak_slip_angle = 0.15;
  double peak_slip_ratio = 0.15;
  bool linear_tires = false;
  double driven_radius = 1;
  InlineVector<WheelInfo, kMaxWheels> wheels;
};

}  // namespace switchback
