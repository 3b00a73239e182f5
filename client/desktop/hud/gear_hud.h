// What the instruments say of damage, of arms and of a derby.
#pragma once

#include <string>

#include "common/vehicle/vehicle_params.h"
#include "common/vehicle/vehicle_state.h"
#include "proto/messages/derby.h"

namespace switchback::desktop::ui {

// Over the seat line: a bar for damage, one for each arm's energy, and one for a struggle.
void draw_gear(const VehicleParams& params, const VehicleState& state);
// What the driver should know of the vehicle's condition, or else nothing.
std::string condition_hint(const VehicleState& state, bool can_repair);
// `time` is seconds since its start, and `time_left` those to its end.
void draw_derby(const DerbyStatus& derby, double time, double time_left);

}  // namespace switchback::desktop::ui
