// The engine: torque by speed and throttle, between idle and the limiter.
#pragma once

#include "common/core/curve.h"
#include "common/vehicle/parts/powertrain_params.h"

namespace switchback {

// Speeds are in rad/s.
struct Engine {
  Curve torque;  // at full throttle, less the gearbox's losses
  double peak_torque = 0;
  double idle_speed = 0;
  double max_speed = 0;
  double inertia = 0;
  double braking = 0;  // N·m with the throttle shut at the limiter, and none at idle
  SpeedFeedback feedback = SpeedFeedback::kMean;
};

Engine build_engine(const EngineParams& params, double efficiency);

// Negative when the engine brakes.
double engine_torque(const Engine& engine, double speed, double throttle);

}  // namespace switchback
