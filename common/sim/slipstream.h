// The air behind a moving vehicle, in which another meets less drag and less downforce.
#pragma once

#include <span>

#include "common/sim/sim_body.h"

namespace switchback {

// The vehicle's bounds, with the space in which another could be drafted.
Box bounds_with_slipstream(const SimBody& body);

// The share of its drag and downforce that is left.
double slipstream_drag_share(const SimBody& body, std::span<const SimBody* const> neighbors);

}  // namespace switchback
