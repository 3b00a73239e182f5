// A tree of bounding boxes over a mesh's triangles.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <vector>

#include "common/core/box.h"
#include "common/level/level.h"

namespace switchback {

struct Triangle {
  std::array<Vec3, 3> corners;  // counterclockwise from outside
  std::uint8_t surface = 0;
  std::uint32_t number = 0;  // its place in the mesh

  Box bounds() const { return Box{corners[0], corners[0]}.with(corners[1]).with(corners[2]); }
};

class TriangleTree {
 public:
  // Triangles with no area are left out.
  explicit TriangleTree(const Mesh& mesh);

  bool empty() const { return nodes_.empty(); }
  Box bounds() const { return empty() ? Box{} : nodes_.front().bounds; }

  // Calls `visit` with each triangle whose bounds overlap the box, always in the same order.
  template <class Visit>
  void for_each_in(const Box& box, const Visit& visit) const {
    for (std::size_t i = 0; i < nodes_.size();) {
      const Node& node = nodes_[i];
      if (!node.bounds.overlaps(box)) {
        i = node.after;
        continue;
      }
      for (std::uint32_t t = node.first; t < node.first + node.count; ++t) {
        if (triangles_[t].bounds().overlaps(box)) visit(triangles_[t]);
      }
      ++i;
    }
  }

  // The height of the topmost triangle that faces up over a point.
  std::optional<double> top_at(Vec2 at) const;

 private:
  // In depth-first order, so that a search needs no stack.
  struct Node {
    Box bounds;
    std::uint32_t after = 0;  // the next node that is not under this one
    std::uint32_t first = 0;
    std::uint32_t count = 0;  // of triangles; 0 for a branch
  };

  void build(std::uint32_t first, std::uint32_t count);

  std::vector<Triangle> triangles_;
  std::vector<Node> nodes_;
};

}  // namespace switchback
