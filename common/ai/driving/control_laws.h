// The controls that take each kind of vehicle toward a point, on the ground or on water.
#pragma once

#include "common/ai/driving/situation.h"

namespace switchback {

// A kind with no law of its own is driven as a car.
Input drive_toward(const Situation& now, const Aim& aim);

// Brings any kind to rest and keeps it there. A helicopter in flight hovers.
Input hold_still(const Situation& now);

// Steering that turns the nose to a point, for whatever turns about its own center.
float steer_toward(const Situation& now, Vec2 point);

}  // namespace switchback
