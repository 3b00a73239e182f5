#include "common/ai/driving/ram_planner.h"

#include <algorithm>

#include "common/ai/driving/wander_planner.h"
#include "common/vehicle/vehicle_params.h"

namespace switchback {
namespace {

constexpr double kHuntingRange = 150;  // m
constexpr double kLongestAttack = 15;  // s
constexpr double kClosingSpeed = 7;    // m/s over the victim's

// Something that can be driven, where the attacker can go.
bool can_ram(const Situation& now, const VehicleState& other) {
  const VehicleSpec& spec = now.world.spec(other.model);
  const bool within_reach =
      now.spec.domain == MovementDomain::kLandAndWater ||
      (spec.domain == MovementDomain::kWater) == (now.spec.domain == MovementDomain::kWater);
  return other.id != now.own.id && within_reach && !spec.anchored && !other.is_wrecked() &&
         !now.is_overhead(other) && !seats_of(now.world.params(other.model)).empty();
}

// Distance, with a turn counting as much as the ground that it costs. A victim that is not running
// away counts as farther: hitting it stops both, and starts a jam.
double effort_to_reach(const Situation& now, const ObservedVehicle& other) {
  const Vec2 apart = position_of(other) - now.at;
  return length(apart) + 120 * square(turn_between(now.forward, apart)) +
         100 * saturate(1 - dot(other.state->body.velocity.xy(), now.forward) / 10);
}

const ObservedVehicle* choose_victim(const Situation& now, VehicleId current) {
  const ObservedVehicle* victim = nullptr;
  double least = kHuntingRange;
  for (const ObservedVehicle& other : now.vehicles) {
    const double effort = effort_to_reach(now, other) * (other.state->id == current ? 0.4 : 1);
    if (effort >= least || !can_ram(now, *other.state)) continue;
    least = effort;
    victim = &other;
  }
  return victim;
}

}  // namespace

std::optional<Vec2> nearest_other(const Situation& now) {
  std::optional<Vec2> nearest;
  for (const ObservedVehicle& other : now.vehicles) {
    const Vec2 at = position_of(other);
    if ((!nearest || length(at - now.at) < length(*nearest - now.at)) &&
        can_ram(now, *other.state)) {
      nearest = at;
    }
  }
  return nearest;
}

std::optional<SteeringTarget> RamPlanner::aim(const Situation& now) {
  rest_time_left_ -= now.dt;
  if (rest_time_left_ > 0) return std::nullopt;
  const ObservedVehicle* victim = choose_victim(now, victim_);
  if (victim == nullptr) return std::nullopt;
  victim_ = victim->state->id;
  attack_time_ += now.dt;

  const Vec2 apart = position_of(*victim) - now.at;
  const Vec2 velocity = victim->state->body.velocity.xy();
  const bool struck = now.own.chassis_touching && length(apart) < 3 * now.spec.radius;
  if (struck || attack_time_ > kLongestAttack) {
    rest_time_left_ = random_.between(1.5, 5);
    attack_time_ = 0;
    victim_ = kNoVehicle;
    return std::nullopt;
  }
  const double fleeing = dot(velocity, unit(apart));
  const double lead = std::min(length(apart) / std::max(now.speed - fleeing, 5.0), 0.7);
  const Vec2 meeting = apart + velocity * lead;
  const double range = std::min(length(meeting), 40.0);
  if (clear_distance(now, unit(meeting), range) < range) return std::nullopt;
  return SteeringTarget{
      .point = now.at + unit(meeting) * std::min(length(meeting), 2 * now.look_ahead()),
      .speed = std::clamp(fleeing + kClosingSpeed, 14.0, 26.0)};
}

}  // namespace switchback
