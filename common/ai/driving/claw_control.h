// An AI driver that works a claw, or is held by one.
#pragma once

#include "common/ai/driving/situation.h"

namespace switchback {

// The input with each free claw in turn reaching for the nearest vehicle that can be driven.
Input with_claw_on_nearest(const Situation& now, Input input);
// The input with the steering swung from lock to lock, if a claw holds the vehicle.
Input with_escape_steering(const Situation& now, Input input);

}  // namespace switchback
