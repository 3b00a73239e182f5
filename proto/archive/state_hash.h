// Hashes of simulation state, to tell whether two runs agree on every bit.
#pragma once

#include <cstdint>

#include "common/world/world_state.h"

namespace switchback {

// The same on every machine, and no defense against forgery. Fields are hashed by name, so their
// order does not matter, and neither does a new field while it is zero, empty or absent.
std::uint64_t state_hash(const WorldState& state);
std::uint64_t state_hash(const VehicleState& state);

}  // namespace switchback
