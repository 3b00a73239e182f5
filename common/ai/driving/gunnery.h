// Points a vehicle's turret.
#pragma once

#include "common/ai/driving/situation.h"

namespace switchback {

// The input with its aim on the nearest vehicle that has a seat, if there is a turret to aim.
Input aiming_at_nearest(const Situation& now, Input input);

}  // namespace switchback
