// Takes a load aboard with a vehicle's first claw, and sets it down. The vehicle has a claw.
#pragma once

#include <optional>

#include "common/sim/world.h"

namespace switchback {

// `share` is how much of the arm's reach may be used.
bool can_reach(const World& world, const VehicleState& own, const VehicleState& load, double share);
// Whether the claw is back at its place of rest, so that the vehicle can drive.
bool is_stowed(const World& world, const VehicleState& own);

// Nothing unless another claw holds something, as a player may have left it.
std::optional<Input> open_spare_claws_input(const World& world, const VehicleState& own,
                                            Input input);
// Each returns the input with the arm's controls set.
Input pick_up_input(const World& world, const VehicleState& own, const VehicleState& load,
                    Input input);
Input stow_input(const World& world, const VehicleState& own, Input input);
// Beside the vehicle. It also drops anything else that the claw has closed on.
Input set_down_input(const World& world, const VehicleState& own, Input input);

}  // namespace switchback
