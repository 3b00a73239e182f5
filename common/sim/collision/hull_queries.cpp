#include "common/sim/collision/hull_queries.h"

#include <algorithm>

#include "common/level/casts.h"

namespace switchback {

SurfacePoint nearest_surface(std::span<const Hull> hulls, const Vec3& point) {
  SurfacePoint nearest;
  for (const Hull& hull : hulls) {
    const Plane& face = *std::ranges::max_element(
        hull.faces, {}, [&](const Plane& each) { return each.distance_to(point); });
    const double height = face.distance_to(point);
    if (height <= 0) {
      if (height < nearest.gap) nearest = {point - face.normal * height, face.normal, height};
      continue;
    }
    for (const Triangle& triangle : hull.triangles) {
      const Vec3 on_hull = nearest_on(triangle, point);
      const double gap = distance(on_hull, point);
      if (gap < nearest.gap) nearest = {on_hull, face.normal, gap};
    }
  }
  return nearest;
}

std::optional<double> cast_ray(std::span<const Hull> hulls, const Vec3& from, const Vec3& to) {
  std::optional<double> first;
  for (const Hull& hull : hulls) {
    for (const Triangle& triangle : hull.triangles)
      first = nearer_hit(first, cast_ray(triangle, from, to));
  }
  return first;
}

}  // namespace switchback
