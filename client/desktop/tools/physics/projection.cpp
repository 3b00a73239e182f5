#include "client/desktop/tools/physics/projection.h"

#include <array>

namespace switchback::desktop::physics {

std::optional<ProjectedLine> project_line(const View& view, const Vec3& from, const Vec3& to) {
  if (!is_finite(from) || !is_finite(to)) return std::nullopt;
  const Vec2 half = view.half_extent();
  // How far inside the near plane and each side a point is. The first has a margin for rounding.
  const auto depths = [&](const Vec3& point) {
    const Vec3 at = view.eye.to_local(point);
    return std::array{at.x - 1.001 * View::kNear, half.x * at.x - at.y, half.x * at.x + at.y,
                      half.y * at.x - at.z, half.y * at.x + at.z};
  };
  const auto first = depths(from);
  const auto last = depths(to);
  double enters = 0;
  double leaves = 1;
  for (std::size_t i = 0; i < first.size(); ++i) {
    if (first[i] < 0 && last[i] < 0) return std::nullopt;
    if (first[i] < 0) enters = std::max(enters, first[i] / (first[i] - last[i]));
    if (last[i] < 0) leaves = std::min(leaves, first[i] / (first[i] - last[i]));
  }
  const std::optional<Vec2> start = view.project(mix(from, to, enters));
  const std::optional<Vec2> end = view.project(mix(from, to, leaves));
  if (enters > leaves || !start || !end) return std::nullopt;
  return ProjectedLine{*start, *end, leaves == 1};
}

}  // namespace switchback::desktop::physics
