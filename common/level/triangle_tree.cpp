#include "common/level/triangle_tree.h"

#include <algorithm>

namespace switchback {
namespace {

constexpr std::uint32_t kLeafTriangles = 4;

Vec3 corner_sum(const Triangle& triangle) {
  return triangle.corners[0] + triangle.corners[1] + triangle.corners[2];
}

}  // namespace

TriangleTree::TriangleTree(const Mesh& mesh) {
  triangles_.reserve(mesh.triangles.size());
  for (const MeshTriangle& each : mesh.triangles) {
    const Vec3& a = mesh.vertices[each.corners[0]];
    const Vec3& b = mesh.vertices[each.corners[1]];
    const Vec3& c = mesh.vertices[each.corners[2]];
    if (length_squared(cross(b - a, c - a)) > 1e-16)
      triangles_.push_back(
          {{a, b, c}, each.surface, static_cast<std::uint32_t>(triangles_.size())});
  }
  if (!triangles_.empty()) build(0, static_cast<std::uint32_t>(triangles_.size()));
}

// Halves the triangles across their longest spread, so the depth is the logarithm of their number.
void TriangleTree::build(std::uint32_t first, std::uint32_t count) {  // NOLINT(misc-no-recursion)
  const auto begin = triangles_.begin() + first;
  const auto end = begin + count;
  Box bounds;
  Box spread;
  for (auto each = begin; each != end; ++each) {
    bounds = bounds.with(each->bounds());
    spread = spread.with(corner_sum(*each));
  }
  const std::size_t index = nodes_.size();
  nodes_.push_back({bounds, 0, first, count <= kLeafTriangles ? count : 0});
  if (count > kLeafTriangles) {
    const Vec3 size = spread.half_size();
    Vec3 axis = size.x >= size.y ? kForward : kLeft;
    if (size.z > std::max(size.x, size.y)) axis = kUp;
    // With every tie broken, a full sort gives the same order with any standard library.
    std::sort(begin, end, [&](const Triangle& a, const Triangle& b) {
      const double ahead = dot(corner_sum(b), axis) - dot(corner_sum(a), axis);
      return ahead != 0 ? ahead > 0 : a.number < b.number;
    });
    build(first, count / 2);
    build(first + count / 2, count - count / 2);
  }
  nodes_[index].after = static_cast<std::uint32_t>(nodes_.size());
}

std::optional<double> TriangleTree::top_at(Vec2 at) const {
  std::optional<double> top;
  for_each_in({{at.x, at.y, -Box::kFar}, {at.x, at.y, Box::kFar}}, [&](const Triangle& triangle) {
    const auto& [a, b, c] = triangle.corners;
    const Vec3 weights{cross(b.xy() - at, c.xy() - at), cross(c.xy() - at, a.xy() - at),
                       cross(a.xy() - at, b.xy() - at)};
    const double area = weights.x + weights.y + weights.z;
    if (area < 1e-12 || std::min({weights.x, weights.y, weights.z}) < -1e-12) return;
    const double height = dot(weights, {a.z, b.z, c.z}) / area;
    top = std::max(top.value_or(height), height);
  });
  return top;
}

}  // namespace switchback
