// The controls that take a vehicle toward a point on the ground or on water, by its `Locomotion`.
#pragma once

#include "common/ai/driving/situation.h"

namespace switchback {

// What has no law of its own is driven as if it steered its wheels.
Input drive_toward(const Situation& now, const SteeringTarget& aim);

// Brings any vehicle to rest and keeps it there. One in flight hovers.
Input hold_still(const Situation& now);

// Steering that turns the nose to a point, for whatever turns about its own center.
float steer_toward(const Situation& now, Vec2 point);

}  // namespace switchback
