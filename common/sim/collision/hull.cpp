#include "common/sim/collision/hull.h"

#include <BulletCollision/CollisionShapes/btConvexHullShape.h>
#include <BulletCollision/CollisionShapes/btConvexPolyhedron.h>

#include <algorithm>
#include <map>
#include <utility>

#include "common/core/assert.h"
#include "common/core/scalar.h"
#include "common/core/trig.h"
#include "common/level/casts.h"
#include "common/sim/collision/bullet_math.h"

namespace switchback {
namespace {

using Face = std::vector<std::size_t>;  // counterclockwise from outside

// The normals of the faces that meet at each edge, which is named by its ends, the lower first.
using EdgeNormals = std::map<std::array<std::size_t, 2>, std::vector<Vec3>>;

// Slack in an edge's range of normals, for faces that were merged though not quite in one plane.
constexpr double kRangeSlack = 0.05;

bool are_parallel(const Vec3& a, const Vec3& b) { return length(cross(a, b)) < 1e-6; }

// Twice the area, as a vector.
Vec3 area_of(const std::vector<Vec3>& vertices, const Face& face) {
  Vec3 area;
  for (std::size_t i = 2; i < face.size(); ++i) {
    area += cross(vertices[face[i - 1]] - vertices[face[0]], vertices[face[i]] - vertices[face[0]]);
  }
  return area;
}

void add_edges(const EdgeNormals& edges, Hull& hull) {
  for (const auto& [ends, normals] : edges) {
    hull.edges.push_back(ends);
    EdgeDirection edge{normalized(hull.vertices[ends[1]] - hull.vertices[ends[0]])};
    const auto known = std::ranges::find_if(hull.edge_directions, [&](const EdgeDirection& other) {
      return are_parallel(edge.along, other.along);
    });
    if (known != hull.edge_directions.end()) {
      known->min_dot = 0;
      continue;
    }
    if (normals.size() == 2) {
      edge.outward = normalized(normals[0] + normals[1]);
      edge.min_dot = std::max(0.0, dot(edge.outward, normals[0]) - kRangeSlack * kRangeSlack);
    }
    hull.edge_directions.push_back(edge);
  }
}

Hull make_hull(std::vector<Vec3> vertices, const std::vector<Face>& faces) {
  Hull hull{.vertices = std::move(vertices)};
  auto polyhedron = std::make_shared<btConvexPolyhedron>();
  for (const Vec3& vertex : hull.vertices) {
    hull.bounds = hull.bounds.with(vertex);
    hull.radius = std::max(hull.radius, length(vertex));
    polyhedron->m_vertices.push_back(to_bullet(vertex));
  }
  EdgeNormals edges;
  for (const Face& face : faces) {
    const auto corner = [&](std::size_t i) { return hull.vertices[face[i]]; };
    const Vec3 normal = normalized(area_of(hull.vertices, face));
    const double offset = dot(normal, corner(0));
    hull.faces.push_back({normal, offset});
    const auto parallel = [&](const Vec3& other) { return are_parallel(normal, other); };
    if (std::ranges::none_of(hull.face_directions, parallel))
      hull.face_directions.push_back(normal);
    btFace copy{{}, {normal.x, normal.y, normal.z, -offset}};
    for (std::size_t i = 0; i < face.size(); ++i) {
      const std::size_t next = face[(i + 1) % face.size()];
      edges[{std::min(face[i], next), std::max(face[i], next)}].push_back(normal);
      if (i >= 2) {
        const auto number = [&](std::size_t k) { return static_cast<std::uint32_t>(face[k]); };
        hull.triangles.push_back({{corner(0), corner(i - 1), corner(i)}});
        hull.facets.push_back({{number(0), number(i - 1), number(i)}});
      }
      copy.m_indices.push_back(static_cast<int>(face[i]));
    }
    polyhedron->m_faces.push_back(copy);
  }
  add_edges(edges, hull);
  polyhedron->initialize();
  hull.polyhedron = std::move(polyhedron);
  return hull;
}

Hull sphere_hull(const Box& box) {
  constexpr int kPoints = 96;
  std::vector<Vec3> points;
  for (int i = 0; i < kPoints; ++i) {  // evenly, on a Fibonacci lattice
    const double z = 1 - (2.0 * i + 1) / kPoints;
    const trig::SinCos turn = trig::sin_cos(i * (kPi * (3 - std::sqrt(5.0))));
    const Vec2 out = Vec2{turn.cos, turn.sin} * std::sqrt(1 - z * z);
    points.push_back(box.center() + Vec3{out.x, out.y, z} * box.half_size().x);
  }
  Hull hull = hull_around(points);
  hull.bounds = box;
  hull.radius = length(box.center());
  hull.is_sphere = true;
  return hull;
}

std::optional<double> cast_ray_at_sphere(const Box& bounds, const Vec3& from, const Vec3& to) {
  const Vec3 start = from - bounds.center();
  const Vec3 way = to - from;
  const double middle = -dot(start, way) / length_squared(way);
  const double inside = square(bounds.half_size().x) - length_squared(start + way * middle);
  if (!(inside >= 0)) return std::nullopt;
  const double half = std::sqrt(inside / length_squared(way));
  const double share = middle >= half ? middle - half : middle + half;
  return share >= 0 && share <= 1 ? std::optional(share) : std::nullopt;
}

}  // namespace

Hull box_hull(const Box& box) {
  std::vector<Vec3> corners;
  for (const double z : {box.min.z, box.max.z}) {
    for (const double y : {box.min.y, box.max.y}) {
      for (const double x : {box.min.x, box.max.x}) corners.push_back({x, y, z});
    }
  }
  Hull hull = make_hull(
      std::move(corners),
      {{0, 2, 3, 1}, {4, 5, 7, 6}, {0, 1, 5, 4}, {2, 6, 7, 3}, {0, 4, 6, 2}, {1, 3, 7, 5}});
  hull.is_box = true;
  return hull;
}

Hull hull_of(BodyShape shape, const Box& box) {
  if (shape == BodyShape::kBox) return box_hull(box);
  if (shape == BodyShape::kSphere) return sphere_hull(box);
  const std::size_t sides = shape == BodyShape::kCone ? 6 : 12;
  const double top_scale = shape == BodyShape::kCone ? 0.15 : 1;
  std::vector<Vec3> vertices;
  std::vector<Face> faces(2);
  for (std::size_t i = 0; i < sides; ++i) {
    const trig::SinCos turn =
        trig::sin_cos(2 * kPi * static_cast<double>(i) / static_cast<double>(sides));
    vertices.push_back(box.center() + component_product(box.half_size(), {turn.cos, turn.sin, -1}));
    vertices.push_back(
        box.center() +
        component_product(box.half_size(), {top_scale * turn.cos, top_scale * turn.sin, 1}));
    const std::size_t next = (i + 1) % sides;
    faces[0].push_back(2 * (sides - 1 - i));
    faces[1].push_back(2 * i + 1);
    faces.push_back({2 * i, 2 * next, 2 * next + 1, 2 * i + 1});
  }
  return make_hull(std::move(vertices), faces);
}

// Bullet merges the triangles of a flat side into one face, so that a body rests still on it.
Hull hull_around(std::span<const Vec3> points) {
  SB_ASSERT(points.size() >= 4);
  btConvexHullShape shape;
  shape.setMargin(0);
  for (const Vec3& point : points) shape.addPoint(to_bullet(point), false);
  shape.initializePolyhedralFeatures();
  const btConvexPolyhedron& found = *shape.getConvexPolyhedron();

  // Bullet works on a grid of a ten-thousandth of the size, so each corner is put back in place.
  std::vector<Vec3> vertices;
  for (int i = 0; i < found.m_vertices.size(); ++i) {
    vertices.push_back(std::ranges::min(points, {}, [&](const Vec3& point) {
      return length_squared(point - from_bullet(found.m_vertices[i]));
    }));
  }
  std::vector<Face> faces;
  for (int i = 0; i < found.m_faces.size(); ++i) {
    const btFace& from = found.m_faces[i];
    Face face;
    for (int j = 0; j < from.m_indices.size(); ++j) {
      face.push_back(static_cast<std::size_t>(from.m_indices[j]));
    }
    const Vec3 outward{from.m_plane[0], from.m_plane[1], from.m_plane[2]};
    const double area = dot(area_of(vertices, face), outward);
    if (area < 0) std::ranges::reverse(face);
    if (std::abs(area) > 1e-9) faces.push_back(std::move(face));
  }
  return make_hull(std::move(vertices), faces);
}

SurfacePoint nearest_surface(std::span<const Hull> hulls, const Vec3& point) {
  SurfacePoint nearest;
  for (const Hull& hull : hulls) {
    if (hull.is_sphere) {
      const Vec3 normal = normalized(point - hull.bounds.center());
      const Vec3 on_hull = hull.bounds.center() + normal * hull.bounds.half_size().x;
      return {on_hull, normal, dot(point - on_hull, normal)};
    }
    const Plane& face = *std::ranges::max_element(
        hull.faces, {}, [&](const Plane& each) { return each.distance_to(point); });
    const double height = face.distance_to(point);
    if (height <= 0) {
      if (height < nearest.gap) nearest = {point - face.normal * height, face.normal, height};
      continue;
    }
    for (const Triangle& triangle : hull.triangles) {
      const Vec3 on_hull = nearest_on(triangle, point);
      const double gap = distance(on_hull, point);
      if (gap < nearest.gap) nearest = {on_hull, face.normal, gap};
    }
  }
  return nearest;
}

std::optional<double> cast_ray(std::span<const Hull> hulls, const Vec3& from, const Vec3& to) {
  std::optional<double> first;
  for (const Hull& hull : hulls) {
    if (hull.is_sphere) return cast_ray_at_sphere(hull.bounds, from, to);
    for (const Triangle& triangle : hull.triangles)
      first = nearer_hit(first, cast_ray(triangle, from, to));
  }
  return first;
}

}  // namespace switchback
