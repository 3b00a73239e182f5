// Hashes of simulation state, to tell whether two runs agree on every bit.
#pragma once

#include <cstdint>

#include "common/world/world_state.h"

namespace switchback {

// The same on every machine. It changes with the field lists, and is no defense against forgery.
std::uint64_t state_hash(const WorldState& state);
std::uint64_t state_hash(const VehicleState& state);

}  // namespace switchback
