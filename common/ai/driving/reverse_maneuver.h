// Turning circles, and backing up when the way ahead will not do.
#pragma once

#include <array>
#include <optional>

#include "common/ai/driving/obstacle_avoidance.h"
#include "common/ai/driving/situation.h"

namespace switchback {

// Left, then right. Ackermann geometry puts their centers on the line of the rear axle, at
// wheelbase / tan(lock); at speed, grip widens them to v² / a.
std::array<TurningCircle, 2> turning_circles(const Situation& now);

class ReverseManeuver {
 public:
  // `target` is where it wants to go, and `aim` is that after avoidance. Returns the input while it
  // backs up; otherwise it may amend the aim.
  std::optional<Input> steer(const Situation& now, const SteeringTarget& target,
                             const ObstacleAvoidance& avoidance, SteeringTarget& aim);
  bool reversing() const { return side_ != 0; }

 private:
  void start(const Situation& now, double side, double min_distance);

  double side_ = 0;  // to which the nose should swing: 1 is left; 0 while it drives ahead
  Vec2 began_at_;
  double min_distance_ = 0;
  double time_ = 0;  // s since it began or ended
  double stalled_time_ = 0;
  double pause_ = 0;  // s for which it drives ahead before it backs up for its target again
  int stalls_ = 0;    // in this place
};

}  // namespace switchback
