// A turret, which turns toward the aim at its own pace.
#pragma once

#include "common/vehicle/input.h"
#include "common/vehicle/parts/equipment_params.h"
#include "common/vehicle/parts/part_states.h"

namespace switchback {

// Returns whether it is still on its way.
bool turn_turret(const TurretParams& turret, const Input& controls, double dt, TurretState& state);

}  // namespace switchback
