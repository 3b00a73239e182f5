// One vehicle's own part of a step: probing the ground under it, and applying its forces.
#pragma once

#include <span>
#include <vector>

#include "common/sim/actor.h"
#include "common/sim/stage.h"

namespace switchback {

// What a wheel did to the body that it stands on.
struct Reaction {
  const Actor* on = nullptr;
  Vec3 impulse;
  Vec3 at;
};

// Changes only the actor's own vehicle, and reads its neighbors as they started the tick, so the
// order of vehicles does not matter. Appends the wheels' reactions on those neighbors.
void drive_vehicle(const Stage& stage, Actor& actor, std::span<const Actor* const> neighbors,
                   double dt, std::vector<Reaction>& reactions, Telemetry* telemetry = nullptr);

// Moves the body over the tick.
void integrate(const Actor& actor, double dt);

}  // namespace switchback
