#include "common/ai/driving/follow_order.h"

#include <algorithm>
#include <utility>

namespace switchback {
namespace {

constexpr double kPathGripShare = 0.7;
constexpr double kMinSpeed = 1.2;  // m/s, short of the end

}  // namespace

FollowOrder::FollowOrder(std::shared_ptr<const DrivingLine> line, double pace)
    : follower_(std::move(line)), pace_(pace >= 0.1 ? std::min(pace, 1.0) : 0.1) {}

FollowOrder::FollowOrder(std::span<const Vec2> waypoints, const PathOptions& options)
    : options_(options), waypoints_(waypoints.begin(), waypoints.end()) {}

LineFollower& FollowOrder::follower(const Situation& now) {
  if (follower_) return *follower_;
  Route route{.points = {now.at}, .width = 2 * (options_.leeway + now.spec.chassis.max.y)};
  double total = 0;
  for (const Vec2 waypoint : waypoints_) {
    total += length(waypoint - route.points.back());
    waypoints_along_.push_back(total);
    route.points.push_back(waypoint);
  }
  auto line = std::make_shared<const DrivingLine>(route, options_.leeway);
  for (double& along : waypoints_along_) along *= line->length() / std::max(total, 1e-6);
  return follower_.emplace(std::move(line), 0);
}

Vec2 FollowOrder::waypoint() const {
  if (!follower_) return {};
  if (follows_line()) return follower_->line().at(follower_->along()).at;
  const auto next = std::ranges::upper_bound(waypoints_along_, follower_->along());
  return next == waypoints_along_.end() ? end() : waypoints_[next - waypoints_along_.begin()];
}

Vec2 FollowOrder::end() const {
  return follower_ ? follower_->line().at(follower_->line().length()).at : Vec2{};
}

std::optional<double> FollowOrder::progress() const {
  if (!follower_ || (follows_line() && follower_->strayed())) return std::nullopt;
  return follower_->along();
}

// It brakes once it is well inside the mark or is leaving it again, and sets off anew if it comes
// to rest outside.
bool FollowOrder::should_stop(const Situation& now, const LineFollower& follower) {
  const DrivingLine& line = follower.line();
  if (line.closed()) return false;
  const Vec2 way = end() - now.at;
  const bool drifts = now.spec.locomotion == Locomotion::kPropeller;
  const double mark = std::max(options_.arrive_within, drifts ? now.spec.radius : 0);
  if (length(way) > mark) {
    stopping_ =
        stopping_ && (length(now.velocity) > 0.5 || (drifts && length(way) < 2 * now.spec.radius));
  } else if (line.length() - follower.along() < 2 * mark + now.spec.radius) {
    stopping_ = stopping_ || length(way) < mark / 2 || dot(way, now.velocity) <= 0;
  }
  return stopping_;
}

SteeringTarget FollowOrder::aim_on_line(const Situation& now, LineFollower& follower) {
  overtaking_.update(now, follower);
  SteeringTarget aim =
      follower.aim(now, overtaking_.lane(), now.spec.steers_wheels() ? 1 : kPathGripShare);
  if (follower.strayed() && now.spec.domain != MovementDomain::kAir) {
    wander_.head_for(aim.point);
    const double speed = aim.speed;
    aim = wander_.aim(now);
    aim.speed = std::min(aim.speed, std::max(speed, 8.0));
  }
  aim.speed =
      std::min(pace_ * std::min(aim.speed, now.spec.top_speed + 5), overtaking_.top_speed());
  if (now.speed > 8) aim.max_throttle = pace_;
  return aim;
}

std::optional<SteeringTarget> FollowOrder::aim(const Situation& now) {
  LineFollower& on = follower(now);
  on.locate(now);
  if (should_stop(now, on)) return std::nullopt;
  SteeringTarget aim = follows_line() ? aim_on_line(now, on) : on.aim(now, 0, kPathGripShare);
  if (!on.line().closed()) {
    const double left = std::max(on.line().length() - on.along(), length(end() - now.at));
    aim.probe_limit = left - now.spec.chassis.max.x - options_.arrive_within / 2;
    aim.tolerance = left < now.look_ahead() ? 0.7 * options_.arrive_within : 1;
    // One that has passed the end still has a way to go.
    if (on.along() >= on.line().length()) aim.speed = std::sqrt(0.3 * now.cornering * left);
    aim.speed = std::max(aim.speed, kMinSpeed);
  }
  aim.speed = std::min(aim.speed, options_.top_speed);
  return aim;
}

}  // namespace switchback
