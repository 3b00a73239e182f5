// The geometry functions of scene.h, which work on parts that have been read.
#include <bit>
#include <limits>
#include <utility>

#include "common/content/gltf/scene.h"
#include "common/core/random.h"
#include "common/core/scalar.h"

namespace switchback::gltf {
namespace {

std::uint64_t split_mix(std::uint64_t bits) { return Random(bits).bits(); }

// In a closed mesh each edge is run once in each direction, so hashes of the two cancel.
bool is_closed_solid(const MeshPart& part) {
  const auto hash = [&](std::uint32_t corner) {
    const Vec3 at = part.vertices[corner].position + Vec3{};
    const auto bits = [](double value) { return std::bit_cast<std::uint64_t>(value); };
    return split_mix(bits(at.x) + split_mix(bits(at.y) + split_mix(bits(at.z))));
  };
  std::uint64_t balance = 0;
  double volume = 0;
  for (const TriangleIndices& corners : part.triangles) {
    const std::array hashes{hash(corners[0]), hash(corners[1]), hash(corners[2])};
    for (std::size_t i = 0; i < 3; ++i) {
      const std::uint64_t from = hashes[i];
      const std::uint64_t to = hashes[(i + 1) % 3];
      balance += split_mix(from + 3 * to) - split_mix(to + 3 * from);
    }
    volume += dot(area_vector(part, corners),
                  part.vertices[corners[0]].position - part.vertices[0].position);
  }
  return balance == 0 && volume >= 0;
}

}  // namespace

std::size_t count_triangles(std::span<const MeshPart> parts) {
  std::size_t count = 0;
  for (const MeshPart& part : parts) count += part.triangles.size();
  return count;
}

Box bounds_of(std::span<const MeshPart> parts) {
  Box bounds;
  for (const MeshPart& part : parts) {
    for (const Vertex& vertex : part.vertices) bounds = bounds.with(vertex.position);
  }
  return bounds;
}

Frame operator*(const Frame& outer, const Frame& inner) {
  const Basis& axes = outer.axes;
  return {outer.to_world(inner.origin),
          {axes.to_world(inner.axes.forward), axes.to_world(inner.axes.left),
           axes.to_world(inner.axes.up)}};
}

double determinant(const Basis& axes) { return dot(axes.forward, cross(axes.left, axes.up)); }

void transform(Vertex& vertex, const Frame& frame, bool has_normal) {
  vertex.position = frame.to_world(vertex.position);
  if (!has_normal) return;
  const auto& [x, y, z] = frame.axes;
  // Normals go by the inverse transpose, which is the cofactors over the determinant.
  const Basis cofactors{cross(y, z), cross(z, x), cross(x, y)};
  Vec3 normal = cofactors.to_world(widen(vertex.normal));
  normal = normal * (sign(determinant(frame.axes)) / length(normal));
  vertex.normal = narrow(is_finite(normal) ? normal : kUp);
}

void transform(MeshPart& part, const Frame& frame) {
  for (Vertex& vertex : part.vertices) transform(vertex, frame, part.has_normals);
  if (determinant(frame.axes) >= 0) return;
  for (TriangleIndices& corners : part.triangles) std::swap(corners[1], corners[2]);
}

void transform(std::span<MeshPart> parts, const Frame& frame) {
  for (MeshPart& part : parts) transform(part, frame);
}

MeshPart with_triangles(const MeshPart& part, std::vector<TriangleIndices> triangles) {
  constexpr std::uint32_t kUnused = std::numeric_limits<std::uint32_t>::max();
  std::vector<std::uint32_t> places(part.vertices.size(), kUnused);
  MeshPart some{part.node, part.material, part.has_normals, {}, std::move(triangles)};
  for (TriangleIndices& corners : some.triangles) {
    for (std::uint32_t& corner : corners) {
      if (places[corner] == kUnused) {
        places[corner] = static_cast<std::uint32_t>(some.vertices.size());
        some.vertices.push_back(part.vertices[corner]);
      }
      corner = places[corner];
    }
  }
  return some;
}

void remove_unused_vertices(MeshPart& part) {
  part = with_triangles(part, std::move(part.triangles));
}

Vec3 area_vector(const MeshPart& part, const TriangleIndices& corners) {
  const Vec3& first = part.vertices[corners[0]].position;
  return cross(part.vertices[corners[1]].position - first,
               part.vertices[corners[2]].position - first) *
         0.5;
}

bool needs_back_faces(const MeshPart& part, const Material& material) {
  return material.double_sided && !is_closed_solid(part);
}

void add_back_faces(MeshPart& part, bool has_room) {
  const std::size_t count = part.triangles.size();
  for (std::size_t i = 0; i < count; ++i) {
    const auto [a, b, c] = part.triangles[i];
    if (has_room) {
      part.triangles.push_back({a, c, b});
    } else if (area_vector(part, part.triangles[i]).z < 0) {
      part.triangles[i] = {a, c, b};
    }
  }
}

void add_back_faces(Scene& scene, std::size_t max_triangles) {
  std::vector<MeshPart*> open;
  std::size_t total = count_triangles(scene.parts);
  for (MeshPart& part : scene.parts) {
    if (!needs_back_faces(part, scene.materials[part.material])) continue;
    open.push_back(&part);
    total += part.triangles.size();
  }
  for (MeshPart* part : open) add_back_faces(*part, total <= max_triangles);
}

}  // namespace switchback::gltf
