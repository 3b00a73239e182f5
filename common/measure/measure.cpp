#include "common/measure/measure.h"

#include "common/measure/trials.h"
#include "common/vehicle/vehicle_model.h"

namespace switchback {

Measurements measure(const VehicleParams& params) {
  const MovementDomain domain = VehicleModel(params).spec().domain;
  if (domain == MovementDomain::kWater || domain == MovementDomain::kAir) {
    const Measurement none = Measurement::none("the trials are on land; use `drive` for this kind");
    return {none, none, none, none, none, none, none, none, none, none, none};
  }
  Measurements all;
  all.ride_frequency = measure_ride_frequency(params);
  const FullThrottleResult full_throttle = drive_at_full_throttle(params);
  all.zero_to_100_kmh = full_throttle.zero_to_100_kmh;
  all.top_speed = full_throttle.top_speed;
  if (!full_throttle.top_speed.value) {
    all.braking_distance = all.skidpad = all.turning_circle = all.steepest_grade = all.top_speed;
    measure_steering(params, 0, all);
    return all;
  }
  all.braking_distance = all.zero_to_100_kmh.value ? measure_braking(params) : all.zero_to_100_kmh;
  all.steepest_grade = measure_steepest_grade(params);
  const FullLockResult lock = drive_at_full_lock(params);
  all.turning_circle = lock.turning_circle;
  all.skidpad = lock.curvature != 0 ? measure_skidpad(params, lock.curvature) : lock.turning_circle;
  measure_steering(params, lock.curvature, all);
  return all;
}

}  // namespace switchback
