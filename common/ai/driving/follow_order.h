// The orders to follow a driving line or a list of waypoints, and to stop at the end if there is
// one.
#pragma once

#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "common/ai/driving/line_follower.h"
#include "common/ai/driving/overtake_planner.h"
#include "common/ai/driving/wander_planner.h"

namespace switchback {

class FollowOrder {
 public:
  FollowOrder(std::shared_ptr<const DrivingLine> line, double pace);
  FollowOrder(std::span<const Vec2> waypoints, const PathOptions& options);

  // Nothing while it should stop, at the end.
  std::optional<SteeringTarget> aim(const Situation& now);

  bool follows_line() const { return waypoints_.empty(); }
  // These are valid after the first call of `aim`.
  const LineFollower* line_follower() const { return follower_ ? &*follower_ : nullptr; }
  Vec2 waypoint() const;
  Vec2 end() const;
  // Meters along the line. Nothing while it makes its way back to the line from afar.
  std::optional<double> progress() const;

 private:
  LineFollower& follower(const Situation& now);
  SteeringTarget aim_on_line(const Situation& now, LineFollower& follower);
  bool should_stop(const Situation& now, const LineFollower& follower);

  std::optional<LineFollower> follower_;  // a path's is made when the start is known
  double pace_ = 1;
  OvertakePlanner overtaking_;
  WanderPlanner wander_{0};

  PathOptions options_{.top_speed = kMaxSpeed};
  std::vector<Vec2> waypoints_;
  std::vector<double> waypoints_along_;
  bool stopping_ = false;
};

}  // namespace switchback
