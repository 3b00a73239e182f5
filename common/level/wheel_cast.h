// Lowers a wheel onto triangles, exactly.
//
// The wheel is a cylinder that moves square to its axle. So cut a triangle to the slab between the
// wheel's sides and look along the axle: what is left is a circle coming down on a polygon.
#pragma once

#include <cstdint>

#include "common/core/box.h"
#include "common/core/inline_vector.h"
#include "common/core/rotation.h"

namespace switchback {

// In the wheel's frame: x is the way it rolls, y its axle and z the way that its hub slides.
struct WheelHit {
  double lift = 0;  // the z of the hub when the wheel touches
  Vec3 point;
  Vec3 normal;
  std::uint8_t surface = 0;
  int owner = 0;  // as given with the triangle
};

// What the wheel rests on: up to three hits that share its load, blended into one.
struct WheelRest {
  int contacts = 0;
  WheelHit hit;
  // How differently the contacts slope along the wheel. A wheel in a groove resists rolling by it.
  double wedge = 0;
};

struct WheelShapeCast {
  Frame frame;
  double radius = 0;
  double half_width = 0;
  double above = 0;  // the hub starts this far above the frame's origin
  double below = 0;  // and stops this far below it
  bool is_ray = false;
  double min_up = -1;  // triangles with a steeper normal than this cosine are passed through
};

class WheelCast {
 public:
  explicit WheelCast(const WheelShapeCast& shape);

  const WheelShapeCast& shape() const { return shape_; }
  // In the world, all that the wheel could touch on ground no steeper than `slope`.
  Box bounds(double slope = 1e9) const;

  // Corners are in the world, counterclockwise from outside.
  void add(const Vec3& a, const Vec3& b, const Vec3& c, std::uint8_t surface, int owner);
  // Whether a point of the world rises above the plane that the wheel rests on so far. A triangle
  // with no such corner cannot matter.
  bool could_matter(const Vec3& point) const {
    return dot(floor_normal_, point - shape_.frame.origin) > floor_offset_;
  }

  WheelRest rest() const;

 private:
  void add_edges(const std::array<Vec3, 3>& corners, WheelHit hit);
  void keep(const WheelHit& hit);

  WheelShapeCast shape_;
  double radius_;  // 0 for a ray
  double half_width_;
  InlineVector<WheelHit, 8> hits_;  // near the highest, which is first
  Vec3 floor_normal_;
  double floor_offset_ = -1;
};

}  // namespace switchback
