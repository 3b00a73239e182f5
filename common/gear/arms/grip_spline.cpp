#include "common/gear/arms/grip_spline.h"

#include <algorithm>

#include "common/core/scalar.h"
#include "common/vehicle/parts/body.h"

namespace switchback {
namespace {

constexpr int kSegmentsPerSpan = 4;

// Catmull and Rom's curve from `b` to `c`.
Vec3 spline_at(const Vec3& a, const Vec3& b, const Vec3& c, const Vec3& d, double t) {
  return b + ((c - a) + ((a * 2 - b * 5 + c * 4 - d) + ((b - c) * 3 + d - a) * t) * t) * (t / 2);
}

}  // namespace

GripSpline::GripSpline(const BodyParams& body, const GripParams& grip)
    : points_{to_body_frame(body, grip.points_m.front())},
      play_(grip.play_m),
      angular_play_(radians(grip.play_deg)) {
  const auto last = std::ssize(grip.points_m) - 1;
  const auto knot = [&](std::ptrdiff_t i) {
    const auto index = static_cast<std::size_t>(std::clamp<std::ptrdiff_t>(i, 0, last));
    return to_body_frame(body, grip.points_m[index]);
  };
  for (std::ptrdiff_t i = 0; i < last; ++i) {
    for (int piece = 1; piece <= kSegmentsPerSpan; ++piece) {
      const double t = static_cast<double>(piece) / kSegmentsPerSpan;
      const Vec3 point = spline_at(knot(i - 1), knot(i), knot(i + 1), knot(i + 2), t);
      const double run = distance(point, points_.back());
      if (run < 1e-6) continue;
      stations_.push_back(stations_.back() + run);
      points_.push_back(point);
    }
  }
}

GripSpline::Sample GripSpline::nearest(const Vec3& point, double from, double to) const {
  from = std::clamp(from, 0.0, length());
  to = std::clamp(to, from, length());
  Sample best{points_.front()};
  double min_distance = Box::kFar;
  for (std::size_t i = 1; i < points_.size(); ++i) {
    const double start = stations_[i - 1];
    if (stations_[i] < from || start > to) continue;
    const Vec3 tangent = normalized(points_[i] - points_[i - 1]);
    const double along = std::clamp(start + dot(point - points_[i - 1], tangent),
                                    std::max(from, start), std::min(to, stations_[i]));
    const Vec3 on_line = points_[i - 1] + tangent * (along - start);
    if (distance(on_line, point) >= min_distance) continue;
    min_distance = distance(on_line, point);
    best = {on_line, tangent, along};
  }
  return best;
}

}  // namespace switchback
