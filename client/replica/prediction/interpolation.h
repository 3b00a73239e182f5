// Where a body is between two known states, or after the last, without simulating it.
#pragma once

#include "common/sim/world.h"

namespace switchback {

// The cubic that matches both positions and both velocities. The states are `seconds` apart.
BodyState interpolate(const BodyState& from, const BodyState& to, double seconds, double share);

// Keeps the vehicle's speed and its rate of turn, and follows the ground if it is on it. It goes no
// further than half a second, by when a guess is worse than none.
BodyState extrapolate(const World& world, const VehicleState& vehicle, double seconds);

}  // namespace switchback
