// Finds the contacts of a chassis, with the velocities that the vehicles' own forces have led to.
#pragma once

#include "common/sim/collision/contact_manifold.h"

namespace switchback {

// These append to `found`.
void collide_bodies(SimBody& first, SimBody& second, double dt, ManifoldList& found);
void collide_with_level(const LevelCollision& level, SimBody& body, double dt, ManifoldList& found);

}  // namespace switchback
