#include "client/desktop/vehicles/rope.h"

namespace switchback::desktop {

RopePoints hang_rope(const Vec3& from, const Vec3& to, double rope_length, double most_sag) {
  // A parabola that sags by h over a span d is about d + 8 h² / (3 d) long.
  const double span = distance(from, to);
  const double sag = std::sqrt(3 * span * std::max(rope_length - span, 0.0) / 8);
  RopePoints points;
  for (std::size_t i = 0; i < points.size(); ++i) {
    const double share = static_cast<double>(i) / static_cast<double>(points.size() - 1);
    points[i] = mix(from, to, share) - kUp * std::min(4 * sag * share * (1 - share), most_sag);
  }
  return points;
}

}  // namespace switchback::desktop
