// Geometry as seen from above.
#pragma once

#include <cmath>

#include "common/core/scalar.h"
#include "common/core/vec.h"

namespace switchback {

constexpr Vec2 left_of(Vec2 direction) { return {-direction.y, direction.x}; }
constexpr Vec2 mix(Vec2 from, Vec2 to, double share) { return from + (to - from) * share; }
inline Vec2 unit(Vec2 v) { return length(v) > 1e-9 ? v * (1 / length(v)) : Vec2{1, 0}; }
inline Vec2 direction_of(double angle) { return {std::cos(angle), std::sin(angle)}; }

// Counterclockwise, in (-pi, pi].
inline double turn_between(Vec2 from, Vec2 to) {
  return std::atan2(cross(from, to), dot(from, to));
}

inline Vec2 turned(Vec2 direction, double angle) {
  return direction * std::cos(angle) + left_of(direction) * std::sin(angle);
}

// Of the circle through a point that is tangent to a heading: 2 sin(bearing) / distance. A point
// behind counts as abeam.
inline double curvature_toward(Vec2 heading, Vec2 way) {
  const double sine = dot(heading, way) < 0 ? sign(cross(heading, way)) : cross(heading, unit(way));
  return 2 * sine / std::max(length(way), 1.0);
}

// How far along a segment, from 0 to 1, it comes nearest to a point.
inline double share_along_segment(Vec2 point, Vec2 start, Vec2 end) {
  const Vec2 segment = end - start;
  return saturate(dot(point - start, segment) / std::max(dot(segment, segment), 1e-12));
}

inline double distance_to_segment(Vec2 point, Vec2 start, Vec2 end) {
  return length(start + (end - start) * share_along_segment(point, start, end) - point);
}

}  // namespace switchback
