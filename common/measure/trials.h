// The separate runs of a road test.
#pragma once

#include "common/measure/measure.h"

namespace switchback {

struct FullThrottleResult {
  Measurement zero_to_100_kmh;
  Measurement top_speed;
};
FullThrottleResult drive_at_full_throttle(const VehicleParams& params);
Measurement measure_braking(const VehicleParams& params);
Measurement measure_steepest_grade(const VehicleParams& params);

struct FullLockResult {
  Measurement turning_circle;
  double curvature = 0;  // 1/m, of the center of mass's path; positive when it turns as steered
};
FullLockResult drive_at_full_lock(const VehicleParams& params);
Measurement measure_skidpad(const VehicleParams& params, double full_lock_curvature);

// Sets the gradients and the response to a step, from the top speed and the skidpad figure.
void measure_steering(const VehicleParams& params, double lock_curvature, Measurements& all);

Measurement measure_ride_frequency(const VehicleParams& params);

}  // namespace switchback
