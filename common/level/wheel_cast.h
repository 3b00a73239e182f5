// Lowers four wheels onto triangles, exactly.
//
// A wheel is a cylinder that moves square to its axle. So cut a triangle to the slab between the
// wheel's sides and look along the axle: what is left is a circle coming down on a polygon.
#pragma once

#include <cstdint>

#include "common/core/box.h"
#include "common/core/inline_vector.h"
#include "common/core/quad_vec.h"

namespace switchback {

// A tire deflects about this much, in meters, so contacts within it of the highest share the load.
inline constexpr double kTireDeflection = 0.01;

// In the wheel's frame: x is the way it rolls, y its axle and z the way that its hub slides.
struct WheelHit {
  double lift = 0;  // the z of the hub when the wheel touches
  Vec3 point;
  Vec3 normal;
  std::uint8_t surface = 0;
  int owner = 0;  // as given with the triangle
};

// Up to three hits that share the wheel's load, blended into one.
struct WheelContact {
  int contacts = 0;
  WheelHit hit;
  // How differently the contacts slope along the wheel. A wheel in a groove resists rolling by it.
  double wedge = 0;
};

// The places where one wheel touches, and what it rests on among them.
class WheelHits {
 public:
  void keep(const WheelHit& hit);
  WheelContact rest() const;

 private:
  InlineVector<WheelHit, 8> hits_;  // the highest first
};

struct WheelShapes {
  QuadMask present;
  // Each wheel's frame, in the world: x is the way it rolls, y its axle and z the way its hub
  // slides.
  Quad3 origin;
  Quad3 forward;
  Quad3 left;
  Quad3 up;
  Quad radius;
  Quad half_width;
  Quad above;  // the hub starts this far above the origin
  Quad below;  // and stops this far below it
  QuadMask is_ray;
  Quad min_up;  // triangles with a steeper normal than this cosine are passed through
};

struct QuadBox {
  Quad3 min;
  Quad3 max;

  Box operator[](std::size_t lane) const { return {min[lane], max[lane]}; }
  QuadMask overlaps(const Box& box) const {
    return (min.x <= box.max.x) & (max.x >= box.min.x) & (min.y <= box.max.y) &
           (max.y >= box.min.y) & (min.z <= box.max.z) & (max.z >= box.min.z);
  }
};

class WheelCast {
 public:
  // The shapes must outlive it.
  explicit WheelCast(const WheelShapes& shapes);

  const WheelShapes& shapes() const { return shapes_; }
  // In the world, all that each wheel could touch on ground no steeper than `slope`.
  void find_bounds(double slope, QuadBox& bounds) const;

  // A triangle for each of these wheels. Corners are in the world, counterclockwise from outside.
  void add(const QuadMask& wheels, const Quad3& a, const Quad3& b, const Quad3& c,
           std::uint8_t surface, int owner);
  // Call it after each thing's triangles, so that what is found on it depends on no later thing.
  void resolve_hits();

  // After `resolve_hits`.
  WheelContact rest(std::size_t lane) const { return hits_[lane].rest(); }

 private:
  // Where each wheel meets a triangle's plane, which no part of the triangle can beat. All is in
  // the wheel's frame.
  struct Candidate {
    Candidate() {}  // NOLINT(modernize-use-equals-default,*-member-init): `add` sets it all

    std::array<Quad3, 3> corners;
    Quad3 point;
    Quad3 normal;  // of any length
    Quad lift;
    QuadMask hits;     // the point is on the triangle, within the wheel's reach
    QuadMask outside;  // it is not, but an edge may touch
    std::uint8_t surface;
    int owner;
  };

  void meet_edges(const QuadMask& wheels, Candidate& candidate) const;
  QuadMask can_bear(const Candidate& candidate) const;
  void raise_floor(const Candidate& candidate);

  Quad radius_;  // 0 for a ray
  Quad half_width_;
  // The highest hit so far, and its plane. A triangle with no corner above that cannot matter.
  Quad best_lift_;
  Quad3 floor_normal_;
  Quad floor_offset_;
  InlineVector<Candidate, 8> candidates_;
  const WheelShapes& shapes_;
  std::array<WheelHits, kLanes> hits_;
};

}  // namespace switchback
