// A function given as points and read by linear interpolation.
#pragma once

#include <cstddef>
#include <vector>

#include "common/core/assert.h"
#include "common/core/scalar.h"
#include "common/core/vec.h"

namespace switchback {

// In order of rising x. A file writes it as [[x, y], [x, y], …].
using Curve = std::vector<Vec2>;

// Flat beyond both ends.
inline double value_at(const Curve& curve, double x) {
  SB_ASSERT(!curve.empty());
  if (x <= curve.front().x) return curve.front().y;
  for (std::size_t i = 1; i < curve.size(); ++i) {
    const Vec2& from = curve[i - 1];
    const Vec2& to = curve[i];
    if (x < to.x) return mix(from.y, to.y, (x - from.x) / (to.x - from.x));
  }
  return curve.back().y;
}

inline bool rises_in_x(const Curve& curve) {
  for (std::size_t i = 1; i < curve.size(); ++i) {
    if (curve[i].x <= curve[i - 1].x) return false;
  }
  return !curve.empty();
}

}  // namespace switchback
