// Stability control: brakes one wheel and eases the throttle when an axle starts to slide.
#pragma once

#include <span>

#include "common/vehicle/parts/wheel.h"
#include "common/vehicle/step_context.h"

namespace switchback {

struct StabilityIntervention {
  std::size_t wheel = 0;
  double brake = 0;     // share of that wheel's brake
  double throttle = 1;  // share that is left
};

StabilityIntervention control_stability(std::span<const Wheel> wheels, const StepContext& step);

}  // namespace switchback
