// Which scripted wreck a vehicle plays.
#pragma once

#include "common/sim/world.h"

namespace switchback {

// Away from the side of its box that the point is on, in the body's frame.
WreckScript thrown_from(const Box& chassis, const Vec3& point);

// Of a vehicle that is on this rail, or has just left it: the route's hint for that place, or else
// one that suits the cause. `point` is where it was last hit.
WreckScript rail_wreck(const World& world, const VehicleState& vehicle, const RailState& rail,
                       WreckCause cause, const Vec3& point);

}  // namespace switchback
