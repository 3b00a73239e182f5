// Keeping clear of other vehicles.
#pragma once

#include "common/ai/driving/situation.h"

namespace switchback {

// The aim, moved aside and slowed for whatever it is on course to come too near.
Aim avoiding_others(const Situation& now, Aim aim);

}  // namespace switchback
