// Points and rays against a body's hulls. All is in the body's frame.
#pragma once

#include <optional>
#include <span>

#include "common/sim/collision/hull.h"

namespace switchback {

struct SurfacePoint {
  Vec3 point;
  Vec3 normal;             // outward
  double gap = Box::kFar;  // negative from inside
};
SurfacePoint nearest_surface(std::span<const Hull> hulls, const Vec3& point);

// The share of the way at which the line first meets one.
std::optional<double> cast_ray(std::span<const Hull> hulls, const Vec3& from, const Vec3& to);

}  // namespace switchback
