// Contacts of a hull with another or with a triangle: a swept search for a separating axis picks
// the normal, and Bullet's polyhedral clipping gives the whole patch at once.
#pragma once

#include "common/level/terrain_index.h"
#include "common/sim/collision/contact.h"

namespace switchback {

struct PlacedMesh {
  const TriangleTree& tree;
  Frame frame;
  const TerrainIndex& terrain;
};

// These append to `points`.
void collide_hulls(const SweptHull& first, const SweptHull& second, ContactPoints& points);
// The triangle is one of the mesh, in the world. It stands still, and has only its outer side.
void collide_with_triangle(const SweptHull& first, const Triangle& second, const PlacedMesh& mesh,
                           ContactPoints& points);

}  // namespace switchback
