// Keeping clear of other vehicles.
#pragma once

#include "common/ai/driving/situation.h"

namespace switchback {

// The aim, moved aside and slowed for whatever it is on course to come too near.
SteeringTarget avoid_traffic(const Situation& now, SteeringTarget aim);

}  // namespace switchback
