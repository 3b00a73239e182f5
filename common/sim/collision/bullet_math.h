// Conversions to and from Bullet's types.
#pragma once

#include <LinearMath/btTransform.h>

#include "common/core/rotation.h"

namespace switchback {

inline btVector3 to_bullet(const Vec3& v) { return {v.x, v.y, v.z}; }
inline Vec3 from_bullet(const btVector3& v) { return {v.x(), v.y(), v.z()}; }

inline btTransform to_bullet(const Frame& frame) {
  const auto& [x, y, z] = frame.axes;
  return btTransform(btMatrix3x3(x.x, y.x, z.x, x.y, y.y, z.y, x.z, y.z, z.z),
                     to_bullet(frame.origin));
}

}  // namespace switchback
