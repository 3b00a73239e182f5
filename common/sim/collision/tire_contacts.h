// Contacts of tires with faces that are too steep for their springs to bear on: a curb beside a
// wheel, a wall, or the ground under a vehicle that lies on its side.
#pragma once

#include <cstdint>

#include "common/sim/collision/contact.h"
#include "common/sim/level_collision.h"
#include "common/sim/sim_body.h"

namespace switchback {

// With the terrain and the fixed solids. Appends to `points`, and sets the surface of the last.
void collide_tires(const LevelCollision& level, const SimBody& body, double dt,
                   ContactPoints& points, std::uint8_t& surface);

}  // namespace switchback
