// Where each run of a time trial starts.
#pragma once

#include "common/level/racetrack.h"
#include "common/sim/world.h"

namespace switchback {

// Behind the start line. On a closed course it is far enough back for a first lap to be about as
// fast as a later one. The model can race here (see `obstacle_to_racing`).
Placement trial_start(const World& world, const Racetrack& track, ModelId model);

}  // namespace switchback
