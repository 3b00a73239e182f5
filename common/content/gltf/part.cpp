// What scene.h offers for parts, once they are read.
#include <algorithm>
#include <limits>
#include <utility>

#include "common/content/gltf/scene.h"
#include "common/core/scalar.h"

namespace switchback::gltf {

std::size_t count_triangles(std::span<const Part> parts) {
  std::size_t count = 0;
  for (const Part& part : parts) count += part.triangles.size();
  return count;
}

Box bounds_of(std::span<const Part> parts) {
  Box bounds;
  for (const Part& part : parts) {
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
  Vec3 normal = cofactors.to_world({vertex.normal[0], vertex.normal[1], vertex.normal[2]});
  normal = normal * (sign(determinant(frame.axes)) / length(normal));
  if (!is_finite(normal)) normal = kUp;
  vertex.normal = {static_cast<float>(normal.x), static_cast<float>(normal.y),
                   static_cast<float>(normal.z)};
}

void transform(Part& part, const Frame& frame) {
  for (Vertex& vertex : part.vertices) transform(vertex, frame, part.has_normals);
  if (determinant(frame.axes) >= 0) return;
  for (Corners& corners : part.triangles) std::swap(corners[1], corners[2]);
}

void drop_unused(Part& part) {
  constexpr std::uint32_t kUnused = std::numeric_limits<std::uint32_t>::max();
  std::vector<std::uint32_t> places(part.vertices.size(), kUnused);
  std::vector<Vertex> used;
  for (Corners& corners : part.triangles) {
    for (std::uint32_t& corner : corners) {
      if (places[corner] == kUnused) {
        places[corner] = static_cast<std::uint32_t>(used.size());
        used.push_back(part.vertices[corner]);
      }
      corner = places[corner];
    }
  }
  part.vertices = std::move(used);
}

}  // namespace switchback::gltf
