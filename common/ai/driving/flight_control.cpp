#include "common/ai/driving/flight_control.h"

#include <algorithm>

#include "common/ai/driving/control_laws.h"

namespace switchback {
namespace {

constexpr double kLegRange = 300;  // m
constexpr double kMinHeight = 8;   // m, below which it only climbs
constexpr double kSecondsAhead = 5;

// The highest ground or water under it and along its way.
double floor_ahead(const Situation& now) {
  double floor = -kMaxLevelHeight;
  for (int step = 0; step <= 2 * kSecondsAhead; ++step) {
    const Vec2 at = now.at + (now.velocity + now.forward * 2) * (step / 2.0);
    floor = std::max({floor, now.world.ground_height(at).value_or(floor),
                      now.world.level().water_height_at(at).value_or(floor)});
  }
  // A thin wall can stand between those samples.
  const Vec2 end = now.at + (now.velocity + now.forward * 2) * kSecondsAhead;
  while (now.atlas.wall_between({now.at.x, now.at.y, floor + 1}, {end.x, end.y, floor + 1},
                                now.time())) {
    floor += 2;
  }
  return floor;
}

// The controls for a velocity over the ground and a rate of climb.
Input controls_for_velocity(const Situation& now, Vec2 velocity, double climb) {
  const Vec2 missing = velocity - now.velocity;
  return {.throttle = to_axis(dot(now.forward, missing * 0.25 + velocity * 0.025)),
          .rise = to_axis(0.3 * (climb - now.own.body.velocity.z)),
          .strafe = to_axis(-0.15 * cross(now.forward, missing))};
}

}  // namespace

Input fly_toward(const Situation& now, const SteeringTarget& aim, double clearance) {
  const double height = now.own.body.position.z - floor_ahead(now);
  // It slows for a turn, and for ground that rises faster than it climbs.
  const double speed = aim.speed * saturate(dot(now.forward, unit(aim.point - now.at))) *
                       saturate(height / kMinHeight - 1);
  Input input = controls_for_velocity(now, now.forward * speed,
                                      std::clamp(0.5 * (clearance - height), -3.0, 6.0));
  input.steer = height > kMinHeight / 2 ? 0.5F * steer_toward(now, aim.point) : 0;
  return input;
}

Input land_at(const Situation& now, Vec2 place) {
  const double ground =
      now.world.ground_height(under(now.own.body.position)).value_or(now.ground.height);
  const double water = now.world.level().water_height_at(now.at).value_or(ground);
  const double floor = water > ground ? water + kMinHeight / 2 : ground - 1;
  if (now.own.air_time == 0 && water <= ground) return {.brake = 1};
  const double height = now.own.body.position.z - now.spec.rest_height - floor;
  return controls_for_velocity(now, (place - now.at) * 0.4, clamp_abs(-0.5 * height, 3));
}

Input FlightWander::fly(const Situation& now, double cruising_speed) {
  goal_time_left_ -= now.dt;
  if (goal_time_left_ <= 0 || length(goal_ - now.at) < 25) {
    const Vec2 half = now.world.level().terrain.size() * 0.3;
    goal_ = {clamp_abs(now.at.x + random_.between(-kLegRange, kLegRange), half.x),
             clamp_abs(now.at.y + random_.between(-kLegRange, kLegRange), half.y)};
    goal_time_left_ = 30;
    clearance_ = random_.between(20, 50);
  }
  return fly_toward(now, {goal_, std::min(cruising_speed, 0.3 * length(goal_ - now.at))},
                    clearance_);
}

}  // namespace switchback
