// Finds what lies under each of a vehicle's wheels.
#pragma once

#include <span>

#include "common/sim/actor.h"
#include "common/sim/stage.h"

namespace switchback {

// The neighbor that each wheel stands on, or null.
using Carriers = InlineVector<const Actor*, kMaxWheels>;

// Appends a sample for each probe. It reads the neighbors as they started the tick.
Carriers probe_ground(const Stage& stage, const Actor& actor,
                      std::span<const Actor* const> neighbors, const Probes& probes, double dt,
                      GroundSamples& ground);

}  // namespace switchback
