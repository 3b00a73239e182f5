// Steering and pedals that take a vehicle with steered wheels toward a point.
#pragma once

#include "common/ai/driving/situation.h"

namespace switchback {

Input pursue(const Situation& now, const Aim& aim);

}  // namespace switchback
