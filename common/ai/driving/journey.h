// The orders to race and to follow a path: along a line, and to rest at its end if it has one.
#pragma once

#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "common/ai/driving/line_follower.h"
#include "common/ai/driving/passing.h"
#include "common/ai/driving/roamer.h"

namespace switchback {

class Journey {
 public:
  Journey(std::shared_ptr<const DrivingLine> line, double pace);
  Journey(std::span<const Vec2> waypoints, const PathOptions& options);

  // Nothing while it should stop, at the end.
  std::optional<Aim> aim(const Situation& now);

  bool is_race() const { return waypoints_.empty(); }
  // These hold after the first aim.
  const LineFollower* place() const { return follower_ ? &*follower_ : nullptr; }
  Vec2 waypoint() const;
  Vec2 end() const;
  // Meters along the line. Nothing while a racer makes its way back from afar.
  std::optional<double> progress() const;

 private:
  LineFollower& follower(const Situation& now);
  Aim race(const Situation& now, LineFollower& follower);
  bool should_stop(const Situation& now, const LineFollower& follower);

  std::optional<LineFollower> follower_;  // a path's is made when the start is known
  double pace_ = 1;
  Passing passing_;
  Roamer roamer_{0};

  PathOptions options_{.top_speed = kMaxSpeed};
  std::vector<Vec2> waypoints_;
  std::vector<double> waypoints_along_;
  bool stopping_ = false;
};

}  // namespace switchback
