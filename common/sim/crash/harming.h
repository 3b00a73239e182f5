// What a server's verdicts do to a vehicle's state.
#pragma once

#include "common/vehicle/outline.h"
#include "common/vehicle/vehicle_state.h"
#include "common/world/command.h"

namespace switchback {

void apply_harm(const Harm& harm, const Outline& outline, VehicleState& vehicle);
// It is not a wreck yet.
void apply_wreck(const Wreck& wreck, VehicleState& vehicle);
// What is left of a condition when the vehicle is put somewhere else.
std::optional<Condition> lasting_part(const std::optional<Condition>& condition);

}  // namespace switchback
