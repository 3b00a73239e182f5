// Points a vehicle's turret, and fires it.
#pragma once

#include "common/ai/driving/situation.h"

namespace switchback {

// The input with its aim on a point in the vehicle's frame.
Input with_turret_aimed_at(const World& world, const VehicleState& own, const Vec3& point,
                           Input input, bool hostile);
// The input with its aim on the nearest vehicle that has a seat, if there is a turret to aim. A
// hostile gunner fires once the barrel is on it.
Input with_turret_on_nearest(const Situation& now, Input input, bool hostile);

}  // namespace switchback
