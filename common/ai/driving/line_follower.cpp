#include "common/ai/driving/line_follower.h"

#include <algorithm>

#include "common/ai/driving/pedals.h"
#include "common/core/assert.h"
#include "common/level/route_floor.h"

namespace switchback {
namespace {

constexpr double kStrayed = 15;        // m beyond the road's edge
constexpr double kEdgeRoom = 0.7;      // m from a vehicle's side to the road's edge
constexpr double kPlanInterval = 0.2;  // s
constexpr double kLookAheadTime = 0.75;
constexpr double kLongestTurn = 0.9;  // radians between the vehicle and its look-ahead point

}  // namespace

double lane_on_road(const LinePoint& point, const VehicleSpec& spec, double lane) {
  const double room = std::max(point.width / 2 - spec.chassis.half_size().y - kEdgeRoom, 0.0);
  return std::clamp(lane, std::min(-room - point.offset, 0.0), std::max(room - point.offset, 0.0));
}

// It looks only just ahead of its last place, so that a crossing cannot mislead it, and searches
// the whole line only when it is lost.
void LineFollower::locate(const Situation& now) {
  search_in_ -= now.dt;
  const bool respawned = respawns_.value_or(now.own.respawns) != now.own.respawns;
  respawns_ = now.own.respawns;
  if (!joined_ || respawned || (strayed_ && search_in_ <= 0)) {
    const double found = line_->nearest(under(now.own.body.position), now.forward);
    along_ = line_->closed() ? along_ + std::remainder(found - along_, line_->length()) : found;
    joined_ = true;
    target_ = along_;
    search_in_ = 2;
    plan_in_ = 0;
  } else {
    const double window = std::min(std::clamp(target_ - along_, 6.0, 25.0), line_->length() / 3);
    along_ = std::max(along_, line_->nearest(now.at, now.forward, along_, along_ + window));
  }
  const LinePoint here = line_->at(along_);
  strayed_ = length(here.at - now.at) > here.width / 2 + kStrayed;
}

bool LineFollower::passes_over_or_under(const Situation& now, const VehicleState& other) const {
  const Vec3& place = other.body.position;
  const double ahead = dot(place.xy() - now.at, now.forward);
  return !strayed_ && is_on_other_floor(place.z, line_->at(along_ + ahead).height);
}

// It grows with speed, but stops short of where the line has turned back.
double LineFollower::look_ahead(const Situation& now) const {
  const double least = 1.4 * now.spec.radius;
  const double slack = now.spec.steers_wheels() ? 0 : now.spec.radius;
  const double most = least + slack + kLookAheadTime * std::abs(now.speed);
  const Vec2 direction = line_->at(along_).direction;
  constexpr int kSteps = 6;
  double last_turn = 0;
  for (int i = 1; i <= kSteps; ++i) {
    const double turn =
        std::abs(turn_between(direction, line_->at(along_ + most * i / kSteps).direction));
    if (turn > kLongestTurn) {
      return std::max(least, most * (i - (turn - kLongestTurn) / (turn - last_turn)) / kSteps);
    }
    last_turn = turn;
  }
  return most;
}

SteeringTarget LineFollower::aim(const Situation& now, double lane, double grip_share) {
  SB_ASSERT(joined_);
  if (now.towing) grip_share *= 0.6;
  plan_in_ -= now.dt;
  if (plan_in_ <= 0) {
    // Another lane has tighter bends than the line.
    plan_.update(now, *line_, along_, grip_share * (1 - 0.04 * std::min(std::abs(lane), 4.0)));
    plan_in_ = kPlanInterval;
  }
  const double speed = std::abs(now.speed);
  // In a bend too tight to take, the point neither comes too near nor retreats as it backs up.
  target_ = std::clamp(target_, along_ + look_ahead(now),
                       along_ + 3 * now.look_ahead() + 3 * now.spec.radius);
  if (length(line_->at(target_).at - now.at) < now.spec.radius) target_ += 20 * now.dt;
  const double reach = target_ - along_;
  const LinePoint here = line_->at(along_);
  const LinePoint ahead = line_->at(target_);
  SteeringTarget aim{
      .point = ahead.at + left_of(ahead.direction) * lane_on_road(ahead, now.spec, lane),
      .speed = std::min(plan_.speed_at(along_), plan_.speed_at(along_ + kPedalTime * speed)),
      .passing_side = lane > 0 ? -1.0 : 1.0,
      .grip_share = grip_share};

  // Steering for a point ahead cuts every corner. So what that would ask of a vehicle that is on
  // the line gives way to the line's own curvature, a moment ahead since tires take time to bite.
  const double off_line = length(now.at - here.at) - std::abs(lane);
  const double trust = saturate(1.5 - off_line / reach) *
                       saturate(3 * dot(now.course, here.direction) - 1.5) *
                       saturate(length(ahead.at - here.at) / 2 - 0.5);
  const double curvature = line_->at(along_ + speed * (0.12 + 0.003 * speed)).curvature;
  aim.extra_curvature = trust * (curvature - curvature_toward(here.direction, ahead.at - here.at));
  if (trust > 0.9) aim.line_position = {line_.get(), along_, lane};
  // One that has left the line comes back slowly enough to turn onto it.
  const double closing = std::abs(cross(here.direction, unit(aim.point - now.at)));
  if (off_line > 2) {
    const double turn_room =
        off_line / std::max(1 - std::sqrt(saturate(1 - square(closing))), 1e-3);
    aim.speed = std::min(aim.speed, std::sqrt(16 + 0.5 * grip_share * now.cornering * turn_room));
  }
  return aim;
}

}  // namespace switchback
