// What a surface is made of, judged by its color, since levels do not say.
#pragma once

#include <algorithm>

#include "common/level/level.h"

namespace switchback {

// A gray surface that grips well is asphalt or concrete.
inline bool is_paved(const Surface& surface) {
  const Vec3& color = surface.color;
  const double chroma =
      std::max({color.x, color.y, color.z}) - std::min({color.x, color.y, color.z});
  return chroma < 0.08 && surface.friction >= 0.9;
}

inline bool is_turf(const Surface& surface) {
  return surface.color.y > 1.1 * std::max(surface.color.x, surface.color.z);
}

}  // namespace switchback
