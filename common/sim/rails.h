// Rail traffic: a route carries the vehicle along, and its wheels only say where the ground is.
// It stays a body of its own mass all the while, so whatever hits it meets the right momentum.
#pragma once

#include <span>

#include "common/sim/actor.h"
#include "common/sim/collisions.h"
#include "common/sim/driving.h"
#include "common/sim/stage.h"

namespace switchback {

// In place of `drive_vehicle`, for a vehicle on a rail. Of its controls it obeys the brake and the
// aim. Returns false, having only taken it off the rail, if the throttle is pressed, or if it is at
// the rail's end, far from the rail or long in the air.
bool ride_rail(const Stage& stage, Actor& actor, double dt);

// Takes off its rail each vehicle that was hit, driven onto or tied to something in this tick.
void derail_the_hit(std::span<const Touch> touches, std::span<const Reaction> reactions);

}  // namespace switchback
