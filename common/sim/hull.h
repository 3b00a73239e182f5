// A convex collision shape.
#pragma once

#include <array>
#include <cstddef>
#include <memory>
#include <vector>

#include "common/core/box.h"
#include "common/level/triangle_tree.h"
#include "common/vehicle/outline.h"

class btConvexPolyhedron;  // NOLINT(readability-identifier-naming)

namespace switchback {

struct Plane {
  Vec3 normal;  // outward
  double offset = 0;

  double distance_to(const Vec3& point) const { return dot(normal, point) - offset; }
};

// In the body's frame.
struct Hull {
  Box bounds;
  double radius = 0;  // around the body's origin
  std::vector<Vec3> vertices;
  std::vector<std::array<std::size_t, 2>> edges;
  std::vector<Plane> faces;
  std::vector<Triangle> triangles;  // for wheels to stand on
  // Each direction once, whichever way it points.
  std::vector<Vec3> face_directions;
  std::vector<Vec3> edge_directions;
  std::shared_ptr<const btConvexPolyhedron> polyhedron;
};

Hull box_hull(const Box& box);
// The shape that fills the box, with round ones in facets.
Hull hull_of(BodyShape shape, const Box& box);

}  // namespace switchback
