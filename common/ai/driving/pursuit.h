// Steering and pedals that take a vehicle with steered wheels toward a point.
#pragma once

#include "common/ai/driving/situation.h"

namespace switchback {

// The angle at full steering input, which many vehicles reduce with speed.
double available_lock(const Situation& now);

Input pursue(const Situation& now, const Aim& aim);

}  // namespace switchback
