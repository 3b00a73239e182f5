// Seeded vehicles, inputs and ground for property tests.
#pragma once

#include "common/core/random.h"
#include "common/level/level.h"
#include "common/vehicle/input.h"
#include "common/vehicle/vehicle_params.h"

namespace switchback {

// A valid vehicle from 50 kg to 30 t, with every option drawn at random. Those that may add energy
// (assists, downforce, suspension-axis normals, reaction torque) only if `assisted`.
VehicleParams random_vehicle(Random& random, bool assisted);
Input random_input(Random& random);
// Smooth hills a few meters high, 512 m across.
Level rolling_hills(std::uint64_t seed);

}  // namespace switchback
