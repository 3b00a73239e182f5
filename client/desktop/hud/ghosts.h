// See-through vehicles: a mode's ghosts, and real ones that pass through the followed vehicle.
#pragma once

#include "client/desktop/hud/hud.h"

namespace switchback::desktop {

// At a time in the world's seconds. The ghost has a position.
Pose ghost_pose(const hud::Ghost& ghost, double time, double tick_seconds);

// After the vehicles have been added.
void add_see_through_vehicles(const HudFrame& frame, Scene& scene);

}  // namespace switchback::desktop
