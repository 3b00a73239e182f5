// Finds what lies under each of a vehicle's wheels.
#pragma once

#include <span>

#include "common/sim/level_collision.h"
#include "common/sim/sim_body.h"

namespace switchback {

// The neighbor that each wheel stands on, or null.
using SupportingBodies = InlineVector<const SimBody*, kMaxWheels>;

// What the wheels will meet of the terrain and the fixed solids in the coming tick.
struct WheelOutlook {
  double steps = 0;              // that the tick needs, before rounding up
  bool near_steep_face = false;  // which a tire may meet from the side
};

struct GroundSupport {
  SupportingBodies bodies;
  WheelOutlook outlook;
  double scenery_top = Box::kFar;  // see `SimBody`
};

// Appends a sample for each probe. It reads the neighbors as they started the tick.
GroundSupport probe_ground(const LevelCollision& level, const SimBody& body,
                           std::span<const SimBody* const> neighbors, const WheelProbes& probes,
                           double dt, GroundSamples& ground);

}  // namespace switchback
