#include "common/ai/driving/overtake_planner.h"

#include <algorithm>

#include "common/ai/driving/pedals.h"
#include "common/level/route_floor.h"

namespace switchback {
namespace {

constexpr double kPassingRoom = 1.1;   // m between the sides
constexpr double kLaneStep = 0.4;      // m
constexpr double kWidestLane = 10;     // m from the line
constexpr double kLaneChange = 2;      // m/s
constexpr double kPassingHorizon = 4;  // s
constexpr double kEdgingSpeed = 3;     // m/s, to get around something that has stopped

double following_gap(double speed) { return 1.5 + (kPedalTime + 0.05) * std::max(speed, 0.0); }
double braking_behind(const Situation& now) {
  return 0.5 * now.handling.braking(now.ground.friction);
}

}  // namespace

void OvertakePlanner::find_neighbors(const Situation& now, const LineFollower& follower) {
  neighbors_.clear();
  const DrivingLine& line = follower.line();
  const double along = follower.along();
  const Vec3 own_half = now.spec.chassis.half_size();
  for (const ObservedVehicle& other : now.vehicles) {
    const Vec2 at = position_of(other);
    const Vec2 velocity = other.state->body.velocity.xy();
    const double closing = length(now.velocity - velocity);
    const double range =
        20 + following_gap(now.speed) + closing * std::abs(now.speed) / braking_behind(now);
    const double apart = length(at - now.at);
    if (apart > std::min(range, 300.0) || !now.can_collide_with(*other.state)) continue;
    if (apart > 15 && dot(at - now.at, now.forward) < -0.5 * apart) continue;
    const double place = line.nearest(at, unit(velocity + now.forward), along - 15,
                                      along + std::min(1.5 * apart, line.length() / 2));
    const LinePoint point = line.at(place);
    if (length(at - point.at) > point.width / 2 + std::abs(point.offset) + 3) continue;
    if (is_on_other_floor(other.state->body.position.z, point.height)) continue;

    const Vec3 half = now.world.spec(other.state->model).chassis.half_size();
    const Vec2 nose = unit(rotate(other.state->body.orientation, kForward).xy());
    const double askew = std::abs(cross(point.direction, nose));
    const double lengths = own_half.x + half.x;
    const double speed = dot(velocity, point.direction);
    const double lead = place - along;
    if (lead < -lengths - 1 - 0.7 * std::max(speed - now.speed, 0.0)) continue;
    neighbors_.push_back({.gap = lead - lengths,
                          .lane = cross(point.direction, at - point.at + velocity * 0.3),
                          .half_widths = own_half.y + half.y + half.x * askew,
                          .speed = speed,
                          .alongside = lead < lengths + 0.5});
  }
}

// Costs are in meters from the line.
double OvertakePlanner::best_lane(const Situation& now, const LinePoint& ahead,
                                  double own_lane) const {
  const auto cost_of = [&](double lane) {
    double cost = std::abs(lane) + 0.6 * std::abs(lane - own_lane);
    for (const Neighbor& neighbor : neighbors_) {
      const double wanted = neighbor.half_widths + kPassingRoom;
      const double its_lane = lane_on_road(ahead, now.spec, neighbor.lane);
      if (neighbor.alongside) {
        cost += 100 * std::max(wanted - sign(own_lane - neighbor.lane) * (lane - its_lane), 0.0);
        continue;
      }
      const double closing = std::max(now.speed, kEdgingSpeed) - neighbor.speed;
      const double spare = neighbor.gap - following_gap(now.speed) - 4;
      const double urgency = saturate(1.5 - spare / (kPassingHorizon * std::max(closing, 0.5)));
      if (closing > -1) cost += 15 * urgency * saturate(wanted - std::abs(lane - neighbor.lane));
    }
    return cost;
  };
  const double right = lane_on_road(ahead, now.spec, -kWidestLane);
  const double left = lane_on_road(ahead, now.spec, kWidestLane);
  const int steps = static_cast<int>((left - right) / kLaneStep) + 1;
  double best = 0;
  double least = cost_of(0);
  for (int i = 0; i <= steps; ++i) {
    const double lane = mix(right, left, static_cast<double>(i) / steps);
    if (const double cost = cost_of(lane); cost < least) {
      least = cost;
      best = lane;
    }
  }
  return best;
}

void OvertakePlanner::update(const Situation& now, const LineFollower& follower) {
  const LinePoint here = follower.line().at(follower.along());
  const double own_lane = cross(here.direction, now.at - here.at);
  find_neighbors(now, follower);
  const LinePoint ahead = follower.line().at(follower.along() + now.look_ahead());
  const double wanted = neighbors_.empty() ? 0 : best_lane(now, ahead, own_lane);
  const double last = lane_on_road(ahead, now.spec, lane_.value_or(own_lane));
  const double lane = move_toward(last, wanted, kLaneChange * now.dt);
  lane_ = lane;

  // Slow enough to stop behind whatever is in its way, should that brake too.
  top_speed_ = kMaxSpeed;
  for (const Neighbor& neighbor : neighbors_) {
    const double nearest =
        std::clamp(neighbor.lane, std::min(own_lane, lane), std::max(own_lane, lane));
    const double between_sides = std::abs(neighbor.lane - nearest) - neighbor.half_widths;
    if (between_sides > 0.4 || neighbor.gap < -now.spec.chassis.half_size().x * 2) continue;
    const double room = neighbor.gap - following_gap(now.speed);
    const double squared = square(std::max(neighbor.speed, 0.0)) + 2 * braking_behind(now) * room;
    const double least = neighbor.speed < 1 ? kEdgingSpeed : 0.7 * neighbor.speed;
    top_speed_ = std::min(top_speed_, std::max(std::sqrt(std::max(squared, 0.0)), least));
  }
}

}  // namespace switchback
