// The valley's lake, and the river that leaves it, rounds an island and returns over a ford.
// Lengths are in meters. Heights are above the calm surface.
#pragma once

#include "common/core/vec.h"

namespace switchback {

// All of the water lies this near to the origin, so inside the road of any valley.
inline constexpr double kWaterwayRadius = 154;
inline constexpr Vec2 kLakeCenter{-48, -32};

// The ground, with the bed and the banks cut out of it.
double carve_waterway(Vec2 at, double ground);

}  // namespace switchback
