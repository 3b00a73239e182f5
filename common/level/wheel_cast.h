// Lowers four wheels onto triangles, exactly.
//
// A wheel is a cylinder that moves square to its axle. So cut a triangle to the slab between the
// wheel's sides and look along the axle: what is left is a circle coming down on a polygon.
#pragma once

#include <array>
#include <cstddef>
#include <vector>

#include "common/core/box.h"
#include "common/core/quad_vec.h"

namespace switchback {

// A tire deflects about this much, in meters, so contacts within it of the highest share the load.
inline constexpr double kTireDeflection = 0.01;

struct WheelShapes {
  QuadMask present;
  // Each wheel's frame, in the world: x is the way it rolls, y its axle and z the way its hub
  // slides.
  QuadFrame frame;
  Quad radius;
  Quad half_width;
  Quad above;  // the hub starts this far above the origin
  Quad below;  // and stops this far below it
  QuadMask is_ray;
  Quad min_up;  // triangles with a steeper normal than this cosine are passed through
};

// In the wheel's frame.
struct WheelHit {
  Quad lift;  // the z of the hub when the wheel touches
  Quad3 point;
  Quad3 normal;
  Quad label;  // as given with the triangle
};

// Up to three hits that share each wheel's load, blended into one.
struct WheelContact {
  Quad count;  // with 0, the rest means nothing
  WheelHit hit;
  // How differently the contacts slope along the wheel. A wheel in a groove resists rolling by it.
  Quad wedge;
};

// One for each wheel, in its frame, with the corners counterclockwise from outside.
using QuadTriangle = std::array<Quad3, 3>;

// A thread may have only one at a time.
class WheelCast {
 public:
  // The shapes must outlive it.
  explicit WheelCast(const WheelShapes& shapes);

  const WheelShapes& shapes() const { return shapes_; }
  // In the world, all that each wheel could touch on ground no steeper than `slope`.
  void find_bounds(double slope, QuadBox& bounds) const;

  void add(const QuadMask& wheels, const QuadTriangle& triangle, const Quad& label);
  // Call it after each thing's triangles, so that what is found on it depends on no later thing.
  void resolve_edges();
  // After `resolve_edges`.
  void find_contact(WheelContact& contact) const;

 private:
  // Where each wheel meets a triangle's plane, which no part of the triangle can beat.
  struct Candidate {
    Candidate() {}  // NOLINT(modernize-use-equals-default,*-member-init): `add` sets it all

    QuadTriangle corners;
    WheelHit hit;      // with a normal of any length
    QuadMask hits;     // the point is on the triangle, within the wheel's reach
    QuadMask outside;  // it is not, but an edge may touch
  };

  static std::vector<Candidate>& thread_candidates();
  void meet_edges(const QuadMask& wheels, Candidate& candidate) const;
  QuadMask can_bear(const WheelHit& hit) const;
  void raise_floor(const Candidate& candidate);

  Quad radius_;  // 0 for a ray
  Quad half_width_;
  WheelHit highest_;
  const WheelShapes& shapes_;
  std::vector<Candidate>& candidates_ = thread_candidates();
  std::size_t resolved_ = 0;  // of those
};

}  // namespace switchback
