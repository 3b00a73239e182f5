// The separate runs of a road test.
#pragma once

#include "server/tools/lab/measure/measure.h"

namespace switchback {

struct FlatOut {
  Measured zero_to_100_kmh;
  Measured top_speed;
};
FlatOut drive_flat_out(const VehicleParams& params);
Measured measure_braking(const VehicleParams& params);
Measured measure_steepest_grade(const VehicleParams& params);

struct FullLock {
  Measured turning_circle;
  double curvature = 0;  // 1/m, of the center of mass's path; positive when it turns as steered
};
FullLock drive_at_full_lock(const VehicleParams& params);
Measured measure_skidpad(const VehicleParams& params, double full_lock_curvature);

// Sets the gradients and the response to a step, from the top speed and the skidpad figure.
void measure_steering(const VehicleParams& params, double lock_curvature, Measurements& all);

Measured measure_ride_frequency(const VehicleParams& params);

}  // namespace switchback
