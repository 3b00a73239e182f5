// One vehicle's own part of a step: probing the ground under it, and applying its forces.
#pragma once

#include <span>
#include <vector>

#include "common/sim/level_collision.h"
#include "common/sim/sim_body.h"

namespace switchback {

// What a wheel did to the body that it stands on.
struct WheelReaction {
  const SimBody* on = nullptr;
  Vec3 impulse;
  Vec3 at;
};

struct DriveContext {
  const LevelCollision& level;
  std::span<const SimBody* const> neighbors;
  double dt;
  std::vector<WheelReaction>& reactions;  // on those neighbors, which are appended
  Telemetry* telemetry = nullptr;
};

// The vehicle's bounds, with the space in which another could be drafted.
Box bounds_with_slipstream(const SimBody& body);

// Changes only the body's own vehicle, and reads its neighbors as they started the tick, so the
// order of vehicles does not matter.
void drive_vehicle(SimBody& body, const DriveContext& context);

// Moves the body over the tick.
void integrate(const SimBody& body, double dt);

}  // namespace switchback
