// The bars of a vehicle's gear.
#pragma once

#include "common/vehicle/vehicle_params.h"
#include "common/vehicle/vehicle_state.h"

namespace switchback::desktop::ui {

// Over the seat line: a bar for damage, one for each arm's energy, and one for a struggle.
void draw_gear_gauges(const VehicleParams& params, const VehicleState& state);

}  // namespace switchback::desktop::ui
