#include "common/ai/driving/roam_order.h"

#include <algorithm>

namespace switchback {
namespace {

constexpr double kLaneWidth = 4;  // m
constexpr double kGripShare = 0.7;

// The aim, moved aside and slowed for any vehicle that it is on course to come too near.
SteeringTarget avoid_traffic(const Situation& now, const std::optional<LineFollower>& road,
                             SteeringTarget aim) {
  constexpr double kHorizon = 3;            // s
  constexpr double kAvoidanceRange = 90;    // m
  constexpr double kSideClearance = 1.8;    // m between the sides
  constexpr double kMinPassingSpeed = 2.5;  // m/s, to get around something that has stopped
  const Vec2 course = unit(now.forward + unit(aim.point - now.at));
  double sidestep = 0;
  for (const ObservedVehicle& other : now.vehicles) {
    const Vec2 apart = position_of(other) - now.at;
    if (dot(apart, apart) > square(kAvoidanceRange)) continue;
    if (!now.can_collide_with(*other.state)) continue;
    if (road && road->passes_over_or_under(now, *other.state)) continue;
    const Vec3 reach =
        now.spec.chassis.half_size() + now.world.spec(other.state->model).chassis.half_size();
    const double gap = dot(apart, course) - reach.x;
    if (gap < -2 * reach.x) continue;

    // Where it will be, to the left of our course, by the time that we draw level.
    const Vec2 velocity = other.state->body.velocity.xy();
    const double along = dot(velocity, course);
    const double closing = std::max(now.speed, 4.0) - along;
    const double time = std::max(gap - 6, 0.0) / std::max(closing, 0.1);
    if (time > kHorizon) continue;
    const bool in_convoy = along > 0.9 * length(velocity);
    const double miss = cross(course, in_convoy ? apart : apart + velocity * time);

    const double intrusion = std::max(0.0, reach.y + kSideClearance - std::abs(miss));
    const double side = std::abs(miss) < 0.7 && in_convoy ? aim.passing_side : -sign(miss);
    sidestep += 1.5 * side * intrusion * (1 - square(time / kHorizon));
    if (gap > 0 && std::abs(miss) < reach.y + 0.7) {
      aim.speed =
          std::min(aim.speed, std::max(std::max(along, 0.0) + 0.5 * (gap - 6), kMinPassingSpeed));
    }
  }
  aim.point = aim.point + left_of(course) * clamp_abs(sidestep, 6);
  return aim;
}

}  // namespace

RoamOrder::RoamOrder(RoamBehavior behavior, std::uint64_t seed)
    : behavior_(behavior),
      random_(Random(seed).bits()),
      cruising_speed_(behavior == RoamBehavior::kRam ? random_.between(14, 16)
                                                     : random_.between(17, 20)),
      wander_(random_.bits()),
      rammer_(random_.bits()),
      flight_(~seed) {}

void RoamOrder::join_road(const Situation& now) {
  has_seen_level_ = true;
  const std::shared_ptr<const DrivingLine>& line = now.atlas.cruise_line();
  if (!line || now.spec.domain != MovementDomain::kLand) return;
  road_.emplace(line);
  const double lanes = std::clamp(std::floor(line->at(0).width / kLaneWidth), 1.0, 5.0);
  lane_ = kLaneWidth * (std::floor(random_.between(0, lanes)) - (lanes - 1) / 2);
}

SteeringTarget RoamOrder::aim(const Situation& now) {
  if (!has_seen_level_) join_road(now);
  if (road_) road_->locate(now);
  if (behavior_ == RoamBehavior::kRam) {
    const std::optional<SteeringTarget> attack = rammer_.aim(now);
    attacking_ = attack.has_value();
    if (attack) return *attack;
    if (const std::optional<Vec2> crowd = nearest_other(now); crowd && !road_)
      wander_.head_for(*crowd);
  }
  SteeringTarget aim = road_ ? road_->aim(now, lane_, kGripShare) : wander_.aim(now);
  if (road_ && road_->strayed()) {
    wander_.head_for(aim.point);
    aim = wander_.aim(now);
  }
  aim.speed = std::min(aim.speed, cruising_speed_);
  return behavior_ == RoamBehavior::kRam ? aim : avoid_traffic(now, road_, aim);
}

Input RoamOrder::adjust(const Situation& now, Input input) {
  if (behavior_ == RoamBehavior::kSwerve) add_abrupt_inputs(now, input);
  return now.spec.domain == MovementDomain::kWater ? avoid_shore(now, input) : input;
}

// Steps that nobody else can predict, short enough for the vehicle to be caught afterward.
void RoamOrder::add_abrupt_inputs(const Situation& now, Input& input) {
  calm_time_left_ -= now.dt;
  abrupt_time_left_ -= now.dt;
  if (calm_time_left_ <= 0 && now.speed > 10) {
    abrupt_time_left_ = random_.between(0.15, 0.4);
    calm_time_left_ = abrupt_time_left_ + random_.between(0.5, 1.5);
    const double side = random_.chance(0.5) ? 1 : -1;
    const double pedal = random_.unit();
    abrupt_input_ = {.throttle = pedal < 0.4 ? 1.0F : 0.0F,
                     .brake = pedal > 0.7 ? 0.6F : 0.0F,
                     .steer = static_cast<float>(side * random_.between(0.3, 0.6)),
                     .handbrake = pedal > 0.95};
  }
  abrupt_input_.rise = input.rise;
  if (abrupt_time_left_ > 0) input = abrupt_input_;
}

// Turns a vehicle afloat on the spot when shallows lie too near for its turning circle.
// Bursts ahead swing the stern with their wash, and bursts astern keep the hull in its place.
Input RoamOrder::avoid_shore(const Situation& now, const Input& input) {
  constexpr double kShoreLookAhead = 60;  // m
  constexpr double kPivotSpeed = 0.6;     // m/s
  const double margin = 5 + now.spec.chassis.max.x;
  const double needed = margin + square(now.speed) / (2 * now.cornering);
  const double room = clear_distance(now, unit(now.forward * 2 + now.velocity), kShoreLookAhead);
  if (room < needed && rudder_ == 0) rudder_ = input.steer > 0 ? 1 : -1;
  if (room > needed + 2 * margin) rudder_ = 0;
  if (rudder_ == 0) return input;
  if (std::abs(now.speed) > kPivotSpeed) astern_ = now.speed > 0;
  return {.throttle = astern_ ? -1.0F : 1.0F, .steer = rudder_};
}

}  // namespace switchback
