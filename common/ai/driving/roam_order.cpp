#include "common/ai/driving/roam_order.h"

#include <algorithm>

#include "common/ai/driving/traffic_avoidance.h"

namespace switchback {
namespace {

constexpr double kLaneWidth = 4;  // m
constexpr double kGripShare = 0.7;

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
  const std::shared_ptr<const DrivingLine>& line = now.driving_map.cruise_line();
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
  return behavior_ == RoamBehavior::kRam ? aim : avoid_traffic(now, aim);
}

Input RoamOrder::adjust(const Situation& now, Input input) {
  if (behavior_ == RoamBehavior::kSwerve) add_abrupt_inputs(now, input);
  return now.spec.domain == MovementDomain::kWater ? shore_avoidance_.adjust(now, input) : input;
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

}  // namespace switchback
