// Contacts of a hull with the terrain, straight on the height array.
#pragma once

#include "common/level/terrain_index.h"
#include "common/sim/collision/contact.h"

namespace switchback {

// Appends to `points`. The terrain is the second shape.
void collide_with_terrain(const TerrainIndex& terrain, const SweptHull& swept,
                          ContactPoints& points);

}  // namespace switchback
