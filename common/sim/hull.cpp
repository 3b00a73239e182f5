#include "common/sim/hull.h"

#include <BulletCollision/CollisionShapes/btConvexPolyhedron.h>

#include <algorithm>
#include <utility>

#include "common/sim/bullet_math.h"

namespace switchback {
namespace {

using Face = std::vector<std::size_t>;  // counterclockwise from outside

void add_direction(std::vector<Vec3>& directions, const Vec3& unit) {
  const auto parallel = [&](const Vec3& other) { return length(cross(unit, other)) < 1e-6; };
  if (std::ranges::none_of(directions, parallel)) directions.push_back(unit);
}

Hull hull_of(std::vector<Vec3> vertices, const std::vector<Face>& faces) {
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
  return hull_of(
      std::move(corners),
      {{0, 2, 3, 1}, {4, 5, 7, 6}, {0, 1, 5, 4}, {2, 6, 7, 3}, {0, 4, 6, 2}, {1, 3, 7, 5}});
}

}  // namespace switchback
