#include "common/sim/crash/blows.h"

#include <algorithm>

namespace switchback {
namespace {

constexpr double kCollisionSpeed = 1;  // m/s; a slower touch is no hit
constexpr double kScrapingSpeed = 3;   // m/s

// Of the first against the second, at the start of the tick.
Vec3 sliding_of(const Touch& touch) {
  const auto velocity_of = [&](const Actor* actor) {
    return actor->start_velocity + cross(actor->start_spin, touch.center - actor->frame.origin);
  };
  if (touch.second != nullptr) return velocity_of(touch.first) - velocity_of(touch.second);
  return velocity_of(touch.first) -
         (touch.mover != nullptr ? touch.mover->velocity_at(touch.center) : Vec3{});
}

bool is_hit(const Touch& touch) {
  if (touch.closing_speed < kCollisionSpeed || touch.is_joint()) return false;
  // An arm that only presses gives a speed in every tick, to its tool and to its load.
  const auto is_on_arm = [](const Actor* actor) {
    return actor != nullptr && (actor->is_tool || actor->holders > 0);
  };
  if (!is_on_arm(touch.first) && !is_on_arm(touch.second)) return true;
  return -dot(sliding_of(touch), touch.normal) >= kCollisionSpeed;
}

Spot spot_on(const Actor& actor, const Touch& touch) {
  return {actor.frame.to_local(touch.center),
          actor.frame.axes.to_local(&actor == touch.first ? -touch.normal : touch.normal)};
}

void report_blow(const Touch& touch, const Actor& victim, const Actor* striker, double dt,
                 std::vector<Blow>& blows) {
  if (!victim.model->vehicle.params().damage) return;
  Blow blow{.victim = victim.state->id,
            .amount = touch.impulse,
            .on_victim = spot_on(victim, touch),
            .rail = victim.state->rail};
  if (striker != nullptr) {
    blow.by = striker->state->id;
    blow.on_striker = spot_on(*striker, touch);
    blow.by_tool = striker->is_tool;
  }
  if (blow.by == blow.victim) return;
  if (is_hit(touch)) blows.push_back(blow);
  const double sliding = length(cross(sliding_of(touch), touch.normal));
  if (sliding < kScrapingSpeed) return;
  blow.type = BlowType::kScrape;
  blow.amount = sliding * dt;
  blows.push_back(blow);
}

}  // namespace

void report_collisions(std::span<const Touch> touches, Tick tick, std::vector<Event>& events) {
  for (const Touch& touch : touches) {
    if (!is_hit(touch)) continue;
    // A crash takes two ticks, one to close the gap and one to stop, and only the first is news.
    const VehicleState& first = *touch.first->state;
    const VehicleState* second = touch.second != nullptr ? touch.second->state : nullptr;
    if (first.chassis_touching && (second == nullptr || second->chassis_touching)) continue;
    double inverse_mass = touch.first->model->vehicle.body().inverse_mass;
    if (second != nullptr) inverse_mass += touch.second->model->vehicle.body().inverse_mass;
    const VehicleId other = second != nullptr && second->id != first.id ? second->id : kNoVehicle;
    events.push_back({tick, EventType::kCollision, first.id, other, touch.center,
                      touch.closing_speed / inverse_mass});
  }
}

void report_blows(std::span<const Touch> touches, double dt, std::vector<Blow>& blows) {
  for (const Touch& touch : touches) {
    if (touch.impulse == 0 || touch.is_joint()) continue;
    report_blow(touch, *touch.first, touch.second, dt, blows);
    if (touch.second != nullptr) report_blow(touch, *touch.second, touch.first, dt, blows);
  }
}

void work_gun(Actor& actor, double dt, std::vector<Blow>& blows) {
  const auto& turret = actor.model->vehicle.params().turret;
  if (!turret || !turret->gun || !actor.active) return;
  VehicleState& vehicle = *actor.state;
  // What is left of the tick counts toward the next shot, so the rate holds at any tick rate.
  double reload = vehicle.turret.reload - dt;
  if (reload < 1e-6 && vehicle.controls.fire && !vehicle.is_wrecked()) {
    reload = turret->gun->reload_s + (vehicle.turret.reload > 0 ? std::min(reload, 0.0) : 0);
    blows.push_back({.type = BlowType::kShot, .by = vehicle.id});
  }
  vehicle.turret.reload = static_cast<float>(std::max(reload, 0.0));
  actor.outcome.busy |= reload > 0;
}

}  // namespace switchback
