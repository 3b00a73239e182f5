// Clutches and differentials, as the wheel solver sees them.
#pragma once

#include <array>

#include "common/core/inline_vector.h"
#include "common/vehicle/parts/part_states.h"

namespace switchback {

// A shaft's speed is the sum of the wheels' spins by these weights. By virtual work, a torque on
// the shaft reaches the wheels by the same weights. That is all that an open differential is.
using Shaft = std::array<double, kMaxWheels>;

// Friction that tries to bring `ratio` times a shaft's speed to a target by the end of the tick.
struct Coupling {
  const Shaft* shaft = nullptr;
  double ratio = 1;
  double target = 0;      // rad/s, if it passes no impulse
  double compliance = 0;  // how far the target gives way: the inverse of the inertia behind it
  // Bounds on the angular impulse. Both widen by `locking` times that of the first coupling.
  double min = 0;
  double max = 0;
  double locking = 0;

  double impulse = 0;  // the result
};

// The clutch or motor comes first.
using Couplings = InlineVector<Coupling, kMaxWheels + 1>;

}  // namespace switchback
