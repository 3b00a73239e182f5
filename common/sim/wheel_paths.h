// Looks along the paths of a vehicle's wheels in the coming tick, for what one cast would miss.
#pragma once

#include "common/sim/level_collision.h"
#include "common/sim/sim_body.h"

namespace switchback {

// A face whose normal has less than this along a wheel's suspension is met from the side, unless it
// is over the wheel.
inline constexpr double kMinBearingNormal = 0.35;
inline constexpr double kOverheadNormal = -0.5;

// Of the terrain and the fixed solids.
struct WheelPaths {
  double approach = 0;  // the most that a wheel moves toward a nearby face, or away from it, in m
  bool near_steep_face = false;
};

WheelPaths examine_wheel_paths(const LevelCollision& level, const SimBody& body,
                               const Surroundings& surroundings, double dt);

}  // namespace switchback
