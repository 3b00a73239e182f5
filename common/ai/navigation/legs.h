// Points and straight legs, seen from above.
#pragma once

#include <algorithm>

#include "common/core/scalar.h"
#include "common/core/vec.h"

namespace switchback {

// How far along a leg, from 0 to 1, it comes nearest to a point.
inline double share_along_leg(Vec2 point, Vec2 start, Vec2 end) {
  const Vec2 leg = end - start;
  return saturate(dot(point - start, leg) / std::max(dot(leg, leg), 1e-12));
}

inline double distance_to_leg(Vec2 point, Vec2 start, Vec2 end) {
  return length(start + (end - start) * share_along_leg(point, start, end) - point);
}

}  // namespace switchback
