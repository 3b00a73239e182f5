// Stands a vehicle on the ground, settled on its springs.
#pragma once

#include "common/sim/actor.h"
#include "common/sim/stage.h"
#include "common/world/command.h"

namespace switchback {

// Sets the vehicle's body and the state of its kind, and clears its timers.
void stand(const Stage& stage, const Model& model, const Placement& placement,
           VehicleState& vehicle);

}  // namespace switchback
