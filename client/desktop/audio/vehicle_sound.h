// What a vehicle sounds like, from its physics.
#pragma once

#include "client/desktop/audio/sounds.h"
#include "common/sim/world.h"

namespace switchback::desktop::audio {

// A vehicle that is asleep with nobody in it has its engine off.
VehicleSound sound_of(const World& world, const VehicleState& vehicle, bool occupied);
// Of one that runs. `telemetry` is the vehicle's.
VehicleSound sound_of(const World& world, const VehicleState& vehicle, const Telemetry& telemetry);

}  // namespace switchback::desktop::audio
