// Tells an edge that a hull can hit from one past which the surface goes on. It looks at the shape
// and not at shared corners, so it also knows where two solids meet, or a ramp meets the terrain.
#pragma once

#include "common/level/terrain_index.h"
#include "common/level/triangle_tree.h"

namespace switchback {

struct PlacedMesh {
  const TriangleTree& tree;
  Frame frame;
  const TerrainIndex& terrain;
};

// Whether the surface at a point of a triangle goes on toward a hull that a contact there would
// push along `normal`. The hull would have met that surface first, so the contact is false. All is
// in the world, and `face` is the triangle's normal.
bool is_inner_edge(const PlacedMesh& mesh, const Vec3& point, const Vec3& face, const Vec3& normal);

}  // namespace switchback
