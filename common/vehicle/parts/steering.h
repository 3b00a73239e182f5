// Steering: from the driver's input to the direction of each wheel.
#pragma once

#include <span>

#include "common/vehicle/ground.h"
#include "common/vehicle/input.h"
#include "common/vehicle/parts/steering_params.h"
#include "common/vehicle/parts/wheel.h"
#include "common/vehicle/telemetry.h"

namespace switchback {

// The vehicle turns as a bicycle would whose wheels are the leading steered axle and either the
// mean of the fixed axles or, when all steer, the last.
struct Steering {
  SteeringParams params;
  double front_lock = 0;  // radians
  double rear_lock = 0;
  double wheelbase = 0;        // negative when the fixed axles lead
  bool aid_always_on = false;  // whatever the driver chooses
};

Steering build_steering(const SteeringParams& params, std::span<const Wheel> wheels);

// Where the steering is heading, from -1 to 1, for an input at a speed.
double steering_target(const Steering& steering, const Input& controls, double speed);
double turn_steering(const Steering& steering, double steer, const Input& controls, double speed,
                     double dt);

// At the driver's wheel, from the side forces of the tires. Positive turns right.
double steering_torque(const Steering& steering, std::span<const Wheel> wheels,
                       const Telemetry& telemetry, double dt);

// Appends each wheel's probe, turned for `steer`.
void add_steered_probes(const Steering& steering, std::span<const Wheel> wheels, double steer,
                        WheelProbes& probes);

}  // namespace switchback
