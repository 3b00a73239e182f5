// An AI driver on either end of a claw.
#pragma once

#include "common/ai/driving/situation.h"

namespace switchback {

// The input with each free claw in turn reaching for the nearest vehicle that can be driven.
Input reaching_for_nearest(const Situation& now, Input input);
// The input with the wheel sawn back and forth, if a claw holds the vehicle.
Input struggling(const Situation& now, Input input);

}  // namespace switchback
