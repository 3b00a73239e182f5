// Contacts between shapes, found afresh in each tick so that nothing hidden carries over.
#pragma once

#include <algorithm>
#include <vector>

#include "common/core/rotation.h"
#include "common/sim/collision/hull.h"

namespace switchback {

// Shapes nearer than this, in meters, get a contact even if they are not closing: an impulse from
// elsewhere may bring them together.
inline constexpr double kContactMargin = 0.02;
// Shapes at rest overlap by this much, in meters.
inline constexpr double kAllowedOverlap = 0.002;

// As the shapes stand at the start of the tick. With a positive gap the contact is speculative: it
// lets them close that gap and no more, so that no speed passes through anything.
struct ContactPoint {
  Vec3 on_first;
  Vec3 on_second;
  Vec3 normal;  // from the second toward the first
  double gap = 0;
};
using ContactPoints = std::vector<ContactPoint>;

// A hull over one tick.
struct SweptHull {
  const Hull& hull;
  Frame frame;
  Vec3 motion;
  double swing = 0;  // the farthest that turning moves any of its points

  Box bounds() const {
    return world_bounds(frame, hull.bounds).swept(motion).grown(swing + kContactMargin);
  }
  // The lowest that it can touch, along its own up axis.
  double floor() const {
    return hull.bounds.min.z + std::min(0.0, dot(motion, frame.axes.up)) - swing - kContactMargin;
  }
};

}  // namespace switchback
