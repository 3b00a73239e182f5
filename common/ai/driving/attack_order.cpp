#include "common/ai/driving/attack_order.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "common/vehicle/vehicle_params.h"

namespace switchback {
namespace {

constexpr double kChargeSpeed = 20;    // m/s
constexpr double kSharpTurn = 1;       // radians
constexpr double kEdgeRoomToTurn = 9;  // m that it needs to turn about
constexpr double kLongestRunUp = 5;    // s
constexpr double kRunUpRing = 0.65;    // of the area's radius
constexpr double kRunUpDone = 12;      // m from its end
constexpr double kLongestChase = 4;    // s at close quarters, where two can circle for ever
constexpr double kCloseQuarters = 16;  // m

bool is_near(const Area& area, Vec2 at) { return length(at - area.center) < 1.1 * area.radius; }

const ObservedVehicle* choose_victim(const Situation& now, const Area& area, VehicleId current) {
  const ObservedVehicle* best = nullptr;
  double least = Box::kFar;
  for (const ObservedVehicle& other : now.vehicles) {
    const VehicleState& state = *other.state;
    if (state.id == now.own.id || state.is_wrecked() || !now.world.params(state.model).damage ||
        now.world.spec(state.model).top_speed == 0 || !is_near(area, position_of(other))) {
      continue;
    }
    const Vec2 apart = position_of(other) - now.at;
    const double effort = (length(apart) + 15 * std::abs(turn_between(now.forward, apart))) *
                          (state.id == current ? 0.6 : 1);
    if (effort >= least) continue;
    least = effort;
    best = &other;
  }
  return best;
}

// The goal, or else a point beside the nearest wreck that lies on the way.
Vec2 clear_of_wrecks(const Situation& now, Vec2 goal) {
  const Vec2 way = unit(goal - now.at);
  double nearest = std::min(length(goal - now.at), kCloseQuarters);
  for (const ObservedVehicle& other : now.vehicles) {
    const Vec2 apart = position_of(other) - now.at;
    const double room = 0.8 * (now.spec.radius + now.world.spec(other.state->model).radius);
    if (!other.state->is_wrecked() || dot(apart, way) < 0 || dot(apart, way) > nearest ||
        std::abs(cross(way, apart)) > room) {
      continue;
    }
    nearest = dot(apart, way);
    goal = position_of(other) - left_of(way) * (1.3 * room * sign(cross(way, apart)));
  }
  return goal;
}

// It turns about under power, and never stops to reverse. Near the edge it turns inward.
SteeringTarget toward(const Situation& now, Vec2 goal, const Area& area) {
  double turn = turn_between(now.forward, goal - now.at);
  const Vec2 soon = now.at + now.forward * (kEdgeRoomToTurn + 0.5 * std::max(now.speed, 0.0));
  if (std::abs(turn) > kSharpTurn && length(soon - area.center) > area.radius) {
    turn = kPi * sign(turn_between(now.forward, area.center - now.at));
  }
  const double bearing = clamp_abs(turn, kSharpTurn);
  const double range = std::abs(turn) > kSharpTurn
                           ? 0.6 * now.look_ahead()
                           : std::min(length(goal - now.at), now.look_ahead());
  return {.point = now.at + turned(now.forward, bearing) * range,
          .speed = kChargeSpeed,
          .grip_share = 0.95};
}

}  // namespace

std::optional<SteeringTarget> AttackOrder::aim(const Situation& now) {
  const ObservedVehicle* victim =
      is_near(area_, now.at) ? choose_victim(now, area_, victim_) : nullptr;
  if (victim == nullptr) return std::nullopt;
  victim_ = victim->state->id;
  const Vec2 apart = position_of(*victim) - now.at;
  chase_time_ = length(apart) < kCloseQuarters ? chase_time_ + now.dt : 0;
  run_up_time_left_ -= now.dt;
  if (run_up_time_left_ <= 0 && (chase_time_ > kLongestChase || now.own.chassis_touching)) {
    // Shoving does no damage, so it makes room for another run.
    const Vec2 aside = left_of(now.forward) * random_.between(-1, 1);
    const Vec2 ahead = now.forward * random_.between(-1, 1);
    const Vec2 away = unit(area_.center - now.at) * random_.between(0, 1) + ahead + aside;
    run_up_ = area_.center + unit(away) * (kRunUpRing * area_.radius);
    run_up_time_left_ = kLongestRunUp;
  }
  if (length(run_up_ - now.at) < kRunUpDone) run_up_time_left_ = 0;
  if (runs_up()) chase_time_ = 0;
  const double lead = std::min(length(apart) / std::max(now.speed, 8.0), 1.0);
  const Vec2 goal =
      runs_up() ? run_up_ : position_of(*victim) + victim->state->body.velocity.xy() * lead;
  return toward(now, clear_of_wrecks(now, goal), area_);
}

}  // namespace switchback
