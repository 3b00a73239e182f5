// Places a vehicle on the ground, settled on its springs.
#pragma once

#include "common/sim/level_collision.h"
#include "common/sim/sim_body.h"
#include "common/world/command.h"

namespace switchback {

// Sets the vehicle's body and the state of its kind, and clears its timers and its gear's state.
void place_on_ground(const LevelCollision& level, const CompiledModel& model,
                     const Placement& placement, VehicleState& vehicle);

}  // namespace switchback
