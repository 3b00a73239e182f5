#include "common/level/zone.h"

#include <algorithm>

#include "common/core/rotation.h"
#include "common/core/scalar.h"

namespace switchback {

bool Zone::meets(const Vec3& from, const Vec3& to) const {
  // In its own axes, and scaled so that its box runs from -1 to 1.
  const Quat back = heading_deg != 0 ? from_rotation_vector(kUp * -radians(heading_deg)) : Quat();
  const Vec3 half = component_max(size / 2, {1e-9, 1e-9, 1e-9});
  const auto scaled = [&](const Vec3& offset) {
    const Vec3 own = rotate(back, offset);
    return Vec3{own.x / half.x, own.y / half.y, own.z / half.z};
  };
  Vec3 start = scaled(from - center);
  Vec3 way = scaled(to - from);

  // The shares of the line between which it is in that box.
  double first = 0;
  double last = 1;
  for (const auto axis : {&Vec3::x, &Vec3::y, &Vec3::z}) {
    if (way.*axis == 0) {
      if (std::abs(start.*axis) > 1) return false;
      continue;
    }
    first = std::max(first, (-sign(way.*axis) - start.*axis) / way.*axis);
    last = std::min(last, (sign(way.*axis) - start.*axis) / way.*axis);
  }
  if (first > last || shape == ZoneShape::kBox) return first <= last;
  if (shape == ZoneShape::kCylinder) start.z = way.z = 0;
  const double nearest = std::clamp(-dot(start, way) / (length_squared(way) + 1e-30), first, last);
  return length_squared(start + way * nearest) <= 1;
}

}  // namespace switchback
