#include "common/sim/hull.h"

#include <BulletCollision/CollisionShapes/btConvexPolyhedron.h>

#include <algorithm>
#include <utility>

#include "common/core/scalar.h"
#include "common/core/trig.h"
#include "common/sim/bullet_math.h"

namespace switchback {
namespace {

using Face = std::vector<std::size_t>;  // counterclockwise from outside

void add_direction(std::vector<Vec3>& directions, const Vec3& unit) {
  const auto parallel = [&](const Vec3& other) { return length(cross(unit, other)) < 1e-6; };
  if (std::ranges::none_of(directions, parallel)) directions.push_back(unit);
}

Hull make_hull(std::vector<Vec3> vertices, const std::vector<Face>& faces) {
  Hull hull{.vertices = std::move(vertices)};
  auto polyhedron = std::make_shared<btConvexPolyhedron>();
  for (const Vec3& vertex : hull.vertices) {
    hull.bounds = hull.bounds.with(vertex);
    hull.radius = std::max(hull.radius, length(vertex));
    polyhedron->m_vertices.push_back(to_bullet(vertex));
  }
  for (const Face& face : faces) {
    const auto corner = [&](std::size_t i) { return hull.vertices[face[i % face.size()]]; };
    const Vec3 normal = normalized(cross(corner(1) - corner(0), corner(2) - corner(1)));
    const double offset = dot(normal, corner(0));
    hull.faces.push_back({normal, offset});
    add_direction(hull.face_directions, normal);
    btFace copy{{}, {normal.x, normal.y, normal.z, -offset}};
    for (std::size_t i = 0; i < face.size(); ++i) {
      const std::size_t next = face[(i + 1) % face.size()];
      if (face[i] < next) hull.edges.push_back({face[i], next});
      if (i >= 2) hull.triangles.push_back({{corner(0), corner(i - 1), corner(i)}});
      add_direction(hull.edge_directions, normalized(corner(i + 1) - corner(i)));
      copy.m_indices.push_back(static_cast<int>(face[i]));
    }
    polyhedron->m_faces.push_back(copy);
  }
  polyhedron->initialize();
  hull.polyhedron = std::move(polyhedron);
  return hull;
}

}  // namespace

Hull box_hull(const Box& box) {
  std::vector<Vec3> corners;
  for (const double z : {box.min.z, box.max.z}) {
    for (const double y : {box.min.y, box.max.y}) {
      for (const double x : {box.min.x, box.max.x}) corners.push_back({x, y, z});
    }
  }
  return make_hull(
      std::move(corners),
      {{0, 2, 3, 1}, {4, 5, 7, 6}, {0, 1, 5, 4}, {2, 6, 7, 3}, {0, 4, 6, 2}, {1, 3, 7, 5}});
}

Hull hull_of(BodyShape shape, const Box& box) {
  if (shape == BodyShape::kBox) return box_hull(box);
  const std::size_t sides = shape == BodyShape::kCone ? 6 : 12;
  const double top_scale = shape == BodyShape::kCone ? 0.15 : 1;
  std::vector<Vec3> vertices;
  std::vector<Face> faces(2);
  for (std::size_t i = 0; i < sides; ++i) {
    const trig::SinCos turn =
        trig::sin_cos(2 * kPi * static_cast<double>(i) / static_cast<double>(sides));
    vertices.push_back(box.center() + times(box.half_size(), {turn.cos, turn.sin, -1}));
    vertices.push_back(box.center() +
                       times(box.half_size(), {top_scale * turn.cos, top_scale * turn.sin, 1}));
    const std::size_t next = (i + 1) % sides;
    faces[0].push_back(2 * (sides - 1 - i));
    faces[1].push_back(2 * i + 1);
    faces.push_back({2 * i, 2 * next, 2 * next + 1, 2 * i + 1});
  }
  return make_hull(std::move(vertices), faces);
}

}  // namespace switchback
