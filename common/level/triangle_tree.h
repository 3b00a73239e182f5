// A tree of bounding boxes over a mesh's triangles.
#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "common/core/box.h"
#include "common/level/level.h"

namespace switchback {

struct Triangle {
  std::array<Vec3, 3> corners;  // counterclockwise from outside
  std::uint8_t surface = 0;

  Box bounds() const { return Box{corners[0], corners[0]}.with(corners[1]).with(corners[2]); }
  // The outward normal, as long as twice the area.
  Vec3 area_normal() const { return cross(corners[1] - corners[0], corners[2] - corners[0]); }
  // Of a triangle given in `frame`.
  Triangle to_world(const Frame& frame) const {
    const auto& [a, b, c] = corners;
    return {{frame.to_world(a), frame.to_world(b), frame.to_world(c)}, surface};
  }
};

// It takes about 20 bytes for a triangle, and reads the corners from the mesh.
class TriangleTree {
 public:
  // The mesh must outlive the tree. Triangles with no area are left out, as are those whose normal
  // has an upward part under `min_up`, or of `max_up` or more.
  explicit TriangleTree(const Mesh& mesh, double min_up = -2, double max_up = 2);
  explicit TriangleTree(Mesh&&, double = 0, double = 0) = delete;

  bool empty() const { return nodes_.empty(); }
  Box bounds() const { return bounds_; }

  // Calls `visit` with each triangle whose bounds overlap the box, always in the same order.
  template <class Visit>
  void for_each_in(const Box& box, const Visit& visit) const {
    if (!occupied_.empty() && is_vacant(box)) return;
    for (std::size_t i = 0; i < nodes_.size();) {
      const Node& node = nodes_[i];
      if (!node.bounds().overlaps(box)) {
        i = node.count > 0 ? i + 1 : node.link;
        continue;
      }
      for (std::uint32_t t = 0; t < node.count; ++t) {
        const Triangle each = triangle(order_[node.link + t]);
        if (each.bounds().overlaps(box)) visit(each);
      }
      ++i;
    }
  }

  // Calls `visit` with the height of each triangle over or under a point, and whether it faces up.
  template <class Visit>
  void for_each_at(Vec2 at, const Visit& visit) const {
    for_each_in({{at.x, at.y, -Box::kFar}, {at.x, at.y, Box::kFar}}, [&](const Triangle& triangle) {
      const auto& [a, b, c] = triangle.corners;
      const Vec3 weights{cross(b.xy() - at, c.xy() - at), cross(c.xy() - at, a.xy() - at),
                         cross(a.xy() - at, b.xy() - at)};
      const double area = weights.x + weights.y + weights.z;
      const Vec3 inside = area < 0 ? -weights : weights;
      if (std::abs(area) < 1e-12 || std::min({inside.x, inside.y, inside.z}) < -1e-12) return;
      visit(dot(weights, {a.z, b.z, c.z}) / area, area > 0);
    });
  }

  // The height of the topmost triangle that faces up over a point.
  std::optional<double> top_at(Vec2 at) const;

 private:
  // In depth-first order, so that a search needs no stack.
  struct Node {
    std::array<float, 3> min{};  // rounded outward
    std::array<float, 3> max{};
    // For a leaf, its first place in `order_`. For a branch, the next node that is not under it.
    std::uint32_t link = 0;
    std::uint32_t count = 0;  // of triangles; 0 for a branch

    Box bounds() const { return {{min[0], min[1], min[2]}, {max[0], max[1], max[2]}}; }
  };

  Triangle triangle(std::uint32_t number) const {
    const auto& [corners, surface] = mesh_->triangles[number];
    const std::vector<Vec3>& vertices = mesh_->vertices;
    return {{vertices[corners[0]], vertices[corners[1]], vertices[corners[2]]}, surface};
  }
  Box build(std::uint32_t first, std::uint32_t count);
  void halve(std::span<std::uint32_t> numbers) const;
  // The first and the last column of `occupied_` that a box reaches, and then those rows.
  std::array<std::size_t, 4> cells_under(const Box& box) const;
  void mark_occupied_cells();
  // True only if no triangle is over or under the box.
  bool is_vacant(const Box& box) const;

  const Mesh* mesh_;
  std::vector<std::uint32_t> order_;  // the mesh's triangles, leaf by leaf
  std::vector<Node> nodes_;
  Box bounds_;
  // A square grid over a large tree's bounds, which spares a search in the open.
  std::vector<std::uint8_t> occupied_;
  Vec2 cells_per_meter_;
};

}  // namespace switchback
