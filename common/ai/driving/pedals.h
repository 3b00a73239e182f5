// Throttle, brake and gear lever for a vehicle on wheels.
#pragma once

#include "common/ai/driving/situation.h"

namespace switchback {

// The time in which the pedals mean to make up a difference in speed, in seconds.
inline constexpr double kPedalTime = 0.35;

// The angle from the nose to the rear axle's motion, which grows as the tail slides out.
double slide_angle(const Situation& now);

// Pedals that bring it to a speed, which is negative for reversing, with no wheel spun or locked.
Input pedals_for(const Situation& now, double speed);

// For a manual gearbox: 1 to shift up, -1 to shift down, or else 0.
int wanted_shift(const Situation& now);

}  // namespace switchback
