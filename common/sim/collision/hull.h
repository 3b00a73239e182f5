// Convex collision shapes, and points and rays against them. All is in the body's frame.
#pragma once

#include <array>
#include <cstddef>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "common/core/box.h"
#include "common/level/triangle_tree.h"
#include "common/vehicle/vehicle_spec.h"

class btConvexPolyhedron;  // NOLINT(readability-identifier-naming)

namespace switchback {

struct Plane {
  Vec3 normal;  // outward
  double offset = 0;

  double distance_to(const Vec3& point) const { return dot(normal, point) - offset; }
};

// The direction of one or more edges. Only an axis between the normals of an edge's two faces can
// separate the hull from something at that edge, which rules out most pairs of edges at once.
struct EdgeDirection {
  Vec3 along;
  Vec3 outward;        // midway between those normals
  double min_dot = 0;  // of such an axis with `outward`; 0 lets any through
};

struct Hull {
  Box bounds;
  double radius = 0;  // the farthest that a turn of one radian moves its surface
  // Then it is the sphere that fills its bounds, and the facets are only for wheels and drawing.
  bool is_sphere = false;
  bool is_box = false;  // it fills its bounds
  std::vector<Vec3> vertices;
  std::vector<std::array<std::size_t, 2>> edges;
  std::vector<Plane> faces;
  std::vector<Triangle> triangles;
  std::vector<MeshTriangle> facets;  // the same by their vertices, for wheels to stand on
  // Each direction once, whichever way it points.
  std::vector<Vec3> face_directions;
  std::vector<EdgeDirection> edge_directions;
  std::shared_ptr<const btConvexPolyhedron> polyhedron;
};

Hull box_hull(const Box& box);
// The shape that fills the box, with cylinders and cones in facets.
Hull hull_of(BodyShape shape, const Box& box);
// The points must not lie in one plane.
Hull hull_around(std::span<const Vec3> points);

struct SurfacePoint {
  Vec3 point;
  Vec3 normal;             // outward
  double gap = Box::kFar;  // negative from inside
};
SurfacePoint nearest_surface(std::span<const Hull> hulls, const Vec3& point);

// The share of the way at which the line first meets one.
std::optional<double> cast_ray(std::span<const Hull> hulls, const Vec3& from, const Vec3& to);

}  // namespace switchback
