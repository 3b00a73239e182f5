#include "client/desktop/tools/physics/figure.h"

#include <algorithm>
#include <cmath>

#include "common/core/scalar.h"

namespace switchback::desktop::physics {

void Figure::add_polyline(Layer layer, std::span<const Vec3> points, Emphasis emphasis) {
  for (std::size_t i = 1; i < points.size(); ++i) {
    lines.push_back({layer, points[i - 1], points[i], emphasis});
  }
}

void Figure::add_ellipse(Layer layer, const Vec3& center, const Vec3& first, const Vec3& second,
                         Emphasis emphasis) {
  // A chord strays from its arc by r (pi / sides)² / 2, which this keeps to millimeters.
  const int sides = static_cast<int>(std::clamp(40 * std::sqrt(length(first)), 24.0, 160.0));
  std::vector<Vec3> rim;
  for (int i = 0; i <= sides; ++i) {
    const double angle = 2 * kPi * i / sides;
    rim.push_back(center + first * std::cos(angle) + second * std::sin(angle));
  }
  add_polyline(layer, rim, emphasis);
}

void Figure::add_moved(const Figure& other, const Frame& from, const Frame& to) {
  const auto move = [&](const Vec3& point) { return to.to_world(from.to_local(point)); };
  const auto moved = [&](const Segment& each) {
    return Segment{each.layer, move(each.from), move(each.to), each.emphasis};
  };
  for (const Segment& line : other.lines) lines.push_back(moved(line));
  for (const Segment& arrow : other.arrows) arrows.push_back(moved(arrow));
  for (const Dot& each : other.dots)
    dots.push_back({each.layer, move(each.at), each.emphasis, each.label});
}

}  // namespace switchback::desktop::physics
