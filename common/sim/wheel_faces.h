// The triangles of one solid that each of four wheels is near. One pass over the lanes then serves
// four different triangles.
#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <span>

#include "common/level/wheel_cast.h"
#include "common/sim/collision/hull.h"

namespace switchback {

class WheelFaces {
 public:
  // Each `find` replaces the last one's faces. `reach` is around each wheel, in the solid's frame.
  void find(const Hull& hull, const QuadBox& reach) {
    start(hull.vertices);
    for (std::size_t i = 0; i < hull.facets.size(); ++i) {
      for (unsigned lanes = lane_bits(reach.overlaps(hull.triangles[i].bounds())); lanes != 0;
           lanes &= lanes - 1) {
        near_wheels_[static_cast<std::size_t>(std::countr_zero(lanes))].push_back(&hull.facets[i]);
      }
    }
  }
  // It also lists those that are near the body's box.
  void find(const TriangleTree& tree, const QuadBox& reach, const Box& body = {}) {
    start(tree.mesh().vertices);
    tree.list_near(body, reach, near_body_, near_wheels_);
  }

  // The farthest that those near the body reach along an axis.
  double extent_near_body(const Vec3& axis) const {
    double extent = -Box::kFar;
    for (const MeshTriangle* face : near_body_) {
      const auto along = [&](std::size_t i) { return dot(axis, vertices_[face->corners[i]]); };
      extent = std::max(extent, std::max(std::max(along(0), along(1)), along(2)));
    }
    return extent;
  }

  // Calls `visit(wheels, triangle, surface)` until each wheel has had its triangles, in their order
  // and in its own frame. `wheels` places those frames in the solid's.
  template <class Visit>
  void for_each(const QuadFrame& wheels, const Visit& visit) const {
    const FaceList& longest = *std::ranges::max_element(near_wheels_, {}, &FaceList::size);
    for (std::size_t row = 0; row < longest.size(); ++row) {
      const auto has = [&](std::size_t lane) { return row < near_wheels_[lane].size(); };
      const auto face = [&](std::size_t lane) {
        return (has(lane) ? near_wheels_[lane] : longest)[row];
      };
      const LaneItems<MeshTriangle> faces{face(0), face(1), face(2), face(3)};
      const auto corner = [&](std::size_t i) {
        const auto in = [&](std::size_t lane) { return &vertices_[faces[lane]->corners[i]]; };
        return wheels.to_local(gather(LaneItems<Vec3>{in(0), in(1), in(2), in(3)}));
      };
      visit(QuadMask::of(has), QuadTriangle{corner(0), corner(1), corner(2)},
            gather(faces, [](const MeshTriangle& each) { return each.surface; }));
    }
  }

 private:
  void start(std::span<const Vec3> vertices) {
    vertices_ = vertices;
    near_body_.clear();
    for (FaceList& faces : near_wheels_) faces.clear();
  }

  std::span<const Vec3> vertices_;
  FaceList near_body_;
  std::array<FaceList, kLanes> near_wheels_;
};

}  // namespace switchback
