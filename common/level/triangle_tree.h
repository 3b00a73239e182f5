// A tree of bounding boxes over a mesh's triangles.
#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "common/core/box.h"
#include "common/level/level.h"

#ifdef __aarch64__
#include <arm_neon.h>
#endif

namespace switchback {

struct QuadBox;
using FaceList = std::vector<const MeshTriangle*>;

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

// Each node holds the boxes of eight children, in steps of a 65,536th of the mesh's size, and tests
// them at once. It takes about 18 bytes for a triangle, and reads the corners from the mesh.
class TriangleTree {
 public:
  // The mesh must outlive the tree. Triangles with no area are left out, as are those whose normal
  // has an upward part under `min_up`, or of `max_up` or more.
  explicit TriangleTree(const Mesh& mesh, double min_up = -2, double max_up = 2);
  explicit TriangleTree(Mesh&&, double = 0, double = 0) = delete;

  bool empty() const { return order_.empty(); }
  Box bounds() const { return bounds_; }

  const Mesh& mesh() const { return *mesh_; }
  Triangle triangle(const MeshTriangle& face) const {
    const std::vector<Vec3>& vertices = mesh_->vertices;
    const auto [a, b, c] = face.corners;
    return {{vertices[a], vertices[b], vertices[c]}, face.surface};
  }

  // Calls `visit` with each triangle whose bounds overlap the box, always in the same order.
  template <class Visit>
  void for_each_in(const Box& box, const Visit& visit) const {
    for_each_near(box, [&](const Triangle& each) {
      if (each.bounds().overlaps(box)) visit(each);
    });
  }

  // The same, but some may be up to a step away from the box.
  template <class Visit>
  void for_each_near(const Box& box, const Visit& visit) const {
    if (empty() || !bounds_.overlaps(box)) return;
    const Node query = query_of(in_steps(box));
    for_each_leaf(query, [&](const Node& leaf, std::size_t first) {
      for_each_child(leaf, first, query, [&](const MeshTriangle& face) { visit(triangle(face)); });
    });
  }

  // The same for a box and four more close by, in one search. It reads no triangle, so that the
  // waits for a large mesh's memory can overlap.
  void list_near(const Box& box, const QuadBox& boxes, FaceList& near_box,
                 std::array<FaceList, 4>& near_boxes) const;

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
  static constexpr std::size_t kBranches = 8;
  static constexpr std::size_t kMaxDepth = 11;  // for 2³² triangles
  // Short of a 16-bit number's ends, so that the box of a missing child overlaps nothing.
  static constexpr double kMaxSteps = 32760;

  using CoarsePoint = std::array<std::int16_t, 3>;
  struct CoarseBox {
    CoarsePoint min;
    CoarsePoint max;
  };
  struct Item {
    CoarseBox box;
    std::uint32_t number;
  };
  using Lanes = std::int16_t __attribute__((vector_size(2 * kBranches)));
  using Corners = std::array<Lanes, 3>;
  struct alignas(32) Node {  // so that it takes two lines of the cache
    Corners min;
    Corners max;
  };

  // Rounding keeps the order of numbers, so boxes that overlap still do.
  Box in_steps(const Box& box) const {
    const auto corner = [&](const Vec3& point) {
      // In this order, a NaN gives the lowest.
      const auto bounded = [](double x) { return std::min(kMaxSteps, std::max(-kMaxSteps, x)); };
      const Vec3 steps = component_product(point - center_, steps_per_meter_);
      return Vec3{bounded(steps.x), bounded(steps.y), bounded(steps.z)};
    };
    return {corner(box.min), corner(box.max)};
  }
  static CoarsePoint whole(const Vec3& steps) {
    return {static_cast<std::int16_t>(steps.x), static_cast<std::int16_t>(steps.y),
            static_cast<std::int16_t>(steps.z)};
  }
  static Corners spread(const CoarsePoint& point) {
    return {Lanes{} + point[0], Lanes{} + point[1], Lanes{} + point[2]};
  }
  static Node query_of(const Box& steps) {
    return {spread(whole(steps.min)), spread(whole(steps.max))};
  }
  // Bit 2 n is set if child n overlaps the query.
  static unsigned children_in(const Node& node, const Node& query) {
    const Lanes apart = (node.min[0] > query.max[0]) | (query.min[0] > node.max[0]) |
                        (node.min[1] > query.max[1]) | (query.min[1] > node.max[1]) |
                        (node.min[2] > query.max[2]) | (query.min[2] > node.max[2]);
#ifdef __aarch64__
    return static_cast<unsigned>(vaddvq_s16(~apart & Lanes{1, 4, 16, 64, 256, 1024, 4096, 16384}));
#else
    using Chars = char __attribute__((vector_size(sizeof(Lanes))));
    return ~__builtin_ia32_pmovmskb128(reinterpret_cast<Chars>(apart)) & 0x5555;
#endif
  }
  static std::size_t first_child(unsigned children) {
    return static_cast<std::size_t>(std::countr_zero(children)) / 2;
  }

  template <class Visit>
  void for_each_child(const Node& leaf, std::size_t first, const Node& query,
                      const Visit& visit) const {
    for (unsigned found = children_in(leaf, query); found != 0; found &= found - 1)
      visit(mesh_->triangles[order_[first + first_child(found)]]);
  }

  // Calls `visit` with each node of the last level that the query overlaps, and its first child.
  template <class Visit>
  void for_each_leaf(const Node& query, const Visit& visit) const {
    const std::size_t last = level_starts_.size() - 1;
    // For each depth, the first of the nodes that the search is among, and those still to be seen.
    std::array<std::size_t, kMaxDepth> first;  // NOLINT(*-member-init)
    std::array<unsigned, kMaxDepth> unseen;    // NOLINT(*-member-init)
    first[0] = 0;
    unseen[0] = 1;
    for (std::size_t depth = 0;;) {
      while (unseen[depth] == 0) {
        if (depth-- == 0) return;
      }
      const std::size_t index = first[depth] + first_child(unseen[depth]);
      unseen[depth] &= unseen[depth] - 1;
      const Node& node = nodes_[level_starts_[depth] + index];
      if (depth == last) {
        visit(node, kBranches * index);
      } else {
        first[++depth] = kBranches * index;
        unseen[depth] = children_in(node, query);
      }
    }
  }
  static void sort_by_place(std::span<Item> items, const Vec3& steps_per_meter);
  void build_nodes(std::vector<Item> items);

  const Mesh* mesh_;
  std::vector<std::uint32_t> order_;  // the mesh's triangles, which are the last level's children
  // Level by level, from the root. The children of a level's node n are the next one's from 8 n on.
  std::vector<Node> nodes_;
  std::vector<std::size_t> level_starts_;
  Box bounds_;
  Vec3 center_;
  Vec3 steps_per_meter_;
};

}  // namespace switchback
