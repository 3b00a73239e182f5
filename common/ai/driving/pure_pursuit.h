// Steering and pedals that take a vehicle with steered wheels toward a point.
#pragma once

#include "common/ai/driving/situation.h"

namespace switchback {

Input pure_pursuit(const Situation& now, const SteeringTarget& aim);

}  // namespace switchback
