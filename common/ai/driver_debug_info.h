// What a driver worked out in one tick, for drawing and for tests.
#pragma once

#include <array>
#include <optional>

#include "common/core/vec.h"

namespace switchback {

struct TurningCircle {
  Vec2 center;
  double radius = 0;

  bool holds(Vec2 point) const { return length(point - center) < radius; }
};

// An obstacle probe. It starts at a corner of the vehicle, and bends with the way ahead.
struct ObstacleProbe {
  std::array<Vec3, 7> points;
  std::optional<double> hit;  // meters along it, where it meets something
};

struct DriverDebugInfo {
  Vec2 waypoint;    // the next of a path; on a line, its nearest point
  Vec2 look_ahead;  // what it steers for
  double planned_speed = 0;
  bool reversing = false;
  std::array<TurningCircle, 2> circles;  // left, right
  std::array<ObstacleProbe, 4> probes;   // front left, front right, rear left, rear right
};

}  // namespace switchback
