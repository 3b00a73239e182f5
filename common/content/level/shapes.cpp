#include "common/content/level/shapes.h"

#include <algorithm>
#include <map>
#include <span>
#include <utility>

#include "common/content/level/scrap_shapes.h"
#include "common/core/assert.h"
#include "common/core/box.h"
#include "common/core/random.h"
#include "common/core/scalar.h"
#include "common/core/trig.h"

namespace switchback {
namespace {

using Edge = std::pair<std::uint32_t, std::uint32_t>;

// A convex polygon, counterclockwise in the plane of `axes.forward` and `axes.left`, drawn out
// along `axes.up` to both sides of `center`.
Mesh prism(std::span<const Vec2> polygon, double length, const Basis& axes, const Vec3& center) {
  Mesh mesh;
  for (const double along : {-length / 2, length / 2}) {
    for (const Vec2 point : polygon) {
      mesh.vertices.push_back(center + axes.to_world({point.x, point.y, along}));
    }
  }
  const auto top = static_cast<std::uint32_t>(polygon.size());
  for (std::uint32_t i = 0; i < top; ++i) {
    const std::uint32_t next = (i + 1) % top;
    mesh.triangles.push_back({{i, next, top + next}});
    mesh.triangles.push_back({{i, top + next, top + i}});
    if (i == 0 || next == 0) continue;
    mesh.triangles.push_back({{0, next, i}});
    mesh.triangles.push_back({{top, top + i, top + next}});
  }
  return mesh;
}

// For outlines seen from the front and from the right. Both are right-handed.
constexpr Basis kAlongX{kLeft, kUp, kForward};
constexpr Basis kAlongY{kForward, kUp, -kLeft};

// Splits each triangle of a unit sphere into four.
Mesh subdivided(const Mesh& sphere) {
  Mesh finer{.vertices = sphere.vertices};
  std::map<Edge, std::uint32_t> middles;
  const auto middle = [&](std::uint32_t a, std::uint32_t b) {
    const auto [entry, is_new] =
        middles.try_emplace(std::minmax(a, b), static_cast<std::uint32_t>(finer.vertices.size()));
    if (is_new) finer.vertices.push_back(normalized(sphere.vertices[a] + sphere.vertices[b]));
    return entry->second;
  };
  for (const MeshTriangle& triangle : sphere.triangles) {
    const auto [a, b, c] = triangle.corners;
    const std::uint32_t ab = middle(a, b);
    const std::uint32_t bc = middle(b, c);
    const std::uint32_t ca = middle(c, a);
    finer.triangles.insert(finer.triangles.end(),
                           {{{a, ab, ca}}, {{b, bc, ab}}, {{c, ca, bc}}, {{ab, bc, ca}}});
  }
  return finer;
}

// An octahedron, split `splits` times.
Mesh unit_sphere(int splits) {
  Mesh sphere{.vertices = {kForward, kLeft, -kForward, -kLeft, kUp, -kUp}};
  for (std::uint32_t i = 0; i < 4; ++i) {
    sphere.triangles.push_back({{i, (i + 1) % 4, 4}});
    sphere.triangles.push_back({{(i + 1) % 4, i, 5}});
  }
  for (int i = 0; i < splits; ++i) sphere = subdivided(sphere);
  return sphere;
}

// Stretched to fill a box of this size that stands on the origin.
Mesh fitted(Mesh mesh, const Vec3& size) {
  Box bounds;
  for (const Vec3& vertex : mesh.vertices) bounds = bounds.with(vertex);
  const Vec3 extent = bounds.max - bounds.min;
  const Vec3 scale{size.x / extent.x, size.y / extent.y, size.z / extent.z};
  for (Vec3& vertex : mesh.vertices) {
    vertex = component_product(vertex - bounds.min, scale) - Vec3{size.x / 2, size.y / 2, 0};
  }
  return mesh;
}

// Whether each edge is also run along in the other direction.
bool is_closed(const Mesh& mesh) {
  std::vector<Edge> edges;
  for (const MeshTriangle& triangle : mesh.triangles) {
    const auto [a, b, c] = triangle.corners;
    edges.insert(edges.end(), {{a, b}, {b, c}, {c, a}});
  }
  std::ranges::sort(edges);
  return std::ranges::all_of(edges, [&](const Edge& edge) {
    return std::ranges::binary_search(edges, Edge{edge.second, edge.first});
  });
}

void drop_flat_triangles(Mesh& mesh) {
  std::erase_if(mesh.triangles, [&](const MeshTriangle& triangle) {
    const auto [a, b, c] = triangle.corners;
    const auto& at = mesh.vertices;
    return length(cross(at[b] - at[a], at[c] - at[a])) < 1e-12;  // it has no normal
  });
}

// Where a sweep's profile stands. At a sharp corner, `left` is stretched to make a miter.
struct SweepStation {
  Vec3 at;
  Vec3 left;
};

std::vector<SweepStation> stations_of(const SweepShape& sweep) {
  constexpr double kArcStep = kPi / 16;
  std::vector<Vec3> path;
  for (const Vec2 point : sweep.path_m) path.push_back({point.x, point.y, 0});
  std::vector<SweepStation> stations;
  for (std::size_t i = 0; i < path.size(); ++i) {
    Vec3 before = path[i] - path[(i + path.size() - 1) % path.size()];
    Vec3 after = path[(i + 1) % path.size()] - path[i];
    if (!sweep.closed && i == 0) before = after;
    if (!sweep.closed && i + 1 == path.size()) after = before;
    const Vec3 left = cross(kUp, normalized(before, kForward));
    const double turn = trig::atan2(cross(before, after).z, dot(before, after));
    const trig::SinCos half = trig::sin_cos(std::min(std::abs(turn) / 2, 1.5));
    const auto turned = [&](double share) {
      return rotate(from_rotation_vector(kUp * (turn * share)), left);
    };
    const double room = std::min(length(before), length(after)) / 2 * half.cos / (half.sin + 1e-9);
    const double radius = sign(turn) * std::min(sweep.corner_radius_m, room);
    if (radius == 0 || turn == 0) {
      stations.push_back({path[i], turned(0.5) / half.cos});
      continue;
    }
    const Vec3 center = path[i] + turned(0.5) * (radius / half.cos);
    const int steps = static_cast<int>(std::ceil(std::abs(turn) / kArcStep - 1e-9));
    for (int step = 0; step <= steps; ++step) {
      const Vec3 out = turned(static_cast<double>(step) / std::max(steps, 1));
      stations.push_back({center - out * radius, out});
    }
  }
  return stations;
}

struct ShapeMesher {
  std::uint32_t copy;

  Mesh operator()(const BoxShape& box) const {
    const double half = box.size_m.x / 2;
    const double height = box.size_m.z;
    return prism({{{-half, 0}, {half, 0}, {half, height}, {-half, height}}}, box.size_m.y, kAlongY,
                 {});
  }

  Mesh operator()(const RampShape& ramp) const {
    const double half = ramp.size_m.x / 2;
    return prism({{{-half, 0}, {half, 0}, {half, ramp.size_m.z}}}, ramp.size_m.y, kAlongY, {});
  }

  Mesh operator()(const CylinderShape& cylinder) const {
    constexpr int kSides = 48;  // which stray from the circle by 0.2% of its radius
    std::vector<Vec2> circle;
    for (int i = 0; i < kSides; ++i) {
      const trig::SinCos turn = trig::sin_cos(2 * kPi * i / kSides);
      circle.push_back(Vec2{turn.cos, turn.sin} * cylinder.radius_m);
    }
    const double length = cylinder.length_m;
    if (cylinder.axis == Axis::kZ) return prism(circle, length, {}, kUp * (length / 2));
    return prism(circle, length, cylinder.axis == Axis::kX ? kAlongX : kAlongY,
                 kUp * cylinder.radius_m);
  }

  Mesh operator()(const SphereShape& sphere) const {
    return fitted(unit_sphere(3), Vec3{2, 2, 2} * sphere.radius_m);
  }

  // A ball with faces chipped off at random. Vertices move only toward the center, so no triangle
  // turns over.
  Mesh operator()(const RockShape& rock) const {
    constexpr int kChips = 14;
    Random random((std::uint64_t{copy} << 32) + rock.seed);
    Mesh mesh = unit_sphere(2);
    for (int chip = 0; chip < kChips; ++chip) {
      const Vec3 normal =
          normalized(Vec3{random.between(-1, 1), random.between(-1, 1), random.between(-1, 1)});
      const double depth = random.between(0.6, 0.9);
      for (Vec3& vertex : mesh.vertices) {
        if (dot(vertex, normal) > depth) vertex = vertex * (depth / dot(vertex, normal));
      }
    }
    return fitted(mesh, rock.size_m);
  }

  Mesh operator()(const CorrugatedShape& shape) const { return corrugated_mesh(shape); }
  Mesh operator()(const WreckShape& shape) const { return wreck_mesh(shape, copy); }
  Mesh operator()(const TireShape& shape) const { return tire_mesh(shape); }

  Mesh operator()(const MeshShape& given) const {
    Mesh mesh{.vertices = given.vertices_m};
    for (const auto& corners : given.triangles) {
      SB_ASSERT(std::ranges::max(corners) < mesh.vertices.size());
      mesh.triangles.push_back({corners});
    }
    if (is_closed(mesh) && volume_of(mesh) < 0) {
      for (MeshTriangle& triangle : mesh.triangles) std::ranges::reverse(triangle.corners);
    }
    drop_flat_triangles(mesh);
    return mesh;
  }

  Mesh operator()(const SweepShape& sweep) const {
    if (sweep.path_m.size() < 2 || sweep.profile_m.size() < 2) return {};
    std::vector<SweepStation> stations = stations_of(sweep);
    if (sweep.closed) stations.push_back(stations.front());
    // Each station has the path's own point, and then those of the profile.
    Mesh mesh;
    for (const auto& [at, left] : stations) {
      mesh.vertices.push_back(at + kUp * sweep.profile_m.front().y);
      for (const Vec2 point : sweep.profile_m)
        mesh.vertices.push_back(at + left * point.x + kUp * point.y);
    }
    const auto stride = static_cast<std::uint32_t>(sweep.profile_m.size() + 1);
    const auto last = static_cast<std::uint32_t>(mesh.vertices.size()) - stride;
    for (std::uint32_t i = 1; i + 1 < stride; ++i) {
      for (std::uint32_t at = i; at < last; at += stride) {
        mesh.triangles.push_back({{at, at + 1, at + stride + 1}});
        mesh.triangles.push_back({{at, at + stride + 1, at + stride}});
      }
      if (sweep.closed) continue;
      mesh.triangles.push_back({{0, i + 1, i}});
      mesh.triangles.push_back({{last, last + i, last + i + 1}});
    }
    drop_flat_triangles(mesh);
    return mesh;
  }
};

}  // namespace

Mesh mesh_of(const Shape& shape, std::uint32_t copy) {
  return std::visit(ShapeMesher{copy}, shape);
}

void append_mesh(const Mesh& part, const Frame& frame, std::uint8_t surface, Mesh& whole) {
  const auto first = static_cast<std::uint32_t>(whole.vertices.size());
  for (const Vec3& vertex : part.vertices) whole.vertices.push_back(frame.to_world(vertex));
  for (const MeshTriangle& triangle : part.triangles) {
    const auto [a, b, c] = triangle.corners;
    whole.triangles.push_back({{first + a, first + b, first + c}, surface});
  }
}

double volume_of(const Mesh& mesh) {
  double sum = 0;  // of the tetrahedra between the origin and each face
  for (const MeshTriangle& triangle : mesh.triangles) {
    const auto [a, b, c] = triangle.corners;
    sum += dot(mesh.vertices[a], cross(mesh.vertices[b], mesh.vertices[c])) / 6;
  }
  return sum;
}

}  // namespace switchback
