// Scripted wrecks: a set motion that gives way to physics.
#pragma once

#include "common/sim/level_collision.h"
#include "common/sim/sim_body.h"

namespace switchback {

// After a wreck's own forces. Does nothing once its script has played.
void apply_wreck_motion(const LevelCollision& level, SimBody& body, double dt);

}  // namespace switchback
