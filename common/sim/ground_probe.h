// Finds what lies under each of a vehicle's wheels.
#pragma once

#include <span>

#include "common/sim/level_collision.h"
#include "common/sim/sim_body.h"

namespace switchback {

// The neighbor that each wheel stands on, or null.
using SupportingBodies = InlineVector<const SimBody*, kMaxWheels>;

// Appends a sample for each probe. It reads the neighbors as they started the tick.
SupportingBodies probe_ground(const LevelCollision& level, const SimBody& body,
                              std::span<const SimBody* const> neighbors, const WheelProbes& probes,
                              double dt, GroundSamples& ground);

}  // namespace switchback
