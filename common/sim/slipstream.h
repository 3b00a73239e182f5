// The air behind a moving vehicle, in which one that `feels_slipstream` meets less drag and less
// downforce.
#pragma once

#include <span>

#include "common/sim/actor.h"

namespace switchback {

// The vehicle's bounds, with the space in which another could shelter it.
Box bounds_with_slipstream(const Actor& actor);

// The share of its drag and downforce that is left.
double share_of_air(const Actor& actor, std::span<const Actor* const> neighbors);

}  // namespace switchback
