// A race's start line and checkpoints, as they stand in the world. Nothing collides with them.
#pragma once

#include "client/desktop/scene/scene.h"
#include "client/replica/race_view.h"
#include "common/sim/world.h"

namespace switchback::desktop {

// The start and the finish, and the checkpoints that `racer`, who is at `at`, comes to next.
void add_gates(const World& world, const Standing* racer, Vec2 at, Scene& scene);

}  // namespace switchback::desktop
