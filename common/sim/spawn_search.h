// Searches for places to put vehicles. Whoever owns a world decides this, outside the step.
#pragma once

#include <span>
#include <vector>

#include "common/core/ids.h"
#include "common/sim/world.h"
#include "common/world/command.h"

namespace switchback {

// The level's first free spawn point that suits the model, those kept for its kind first. Failing
// that, the nearest free, level and dry ground, or for a water vehicle, open water.
Placement find_spawn(const World& world, ModelId model);

// Free, level and dry ground as near to the vehicle as can be found, on its floor and facing as it
// does.
Placement find_safe_place(const World& world, const VehicleState& vehicle);

// Respawns each vehicle that left the level or asked for a reset in the last step, and returns the
// commands that did so, stamped with the coming tick. It leaves those that the commands `applied`
// since that step have respawned.
std::vector<Command> respawn_fallen_and_reset(World& world, std::span<const Command> applied = {});

}  // namespace switchback
