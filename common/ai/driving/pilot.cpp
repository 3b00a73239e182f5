#include "common/ai/driving/pilot.h"

#include <algorithm>

#include "common/ai/driving/control_laws.h"

namespace switchback {
namespace {

constexpr double kLegRange = 300;   // m
constexpr double kLeastHeight = 8;  // m, below which it only climbs
constexpr double kSecondsAhead = 5;

// The highest ground or water under it and along its way.
double floor_ahead(const Situation& now) {
  double floor = -kMaxLevelHeight;
  for (int step = 0; step <= 2 * kSecondsAhead; ++step) {
    const Vec2 at = now.at + (now.velocity + now.forward * 2) * (step / 2.0);
    floor = std::max({floor, now.world.ground_height(at).value_or(floor),
                      now.world.level().water_height_at(at).value_or(floor)});
  }
  return floor;
}

}  // namespace

Input Pilot::fly(const Situation& now, double cruising_speed) {
  goal_time_left_ -= now.step;
  if (goal_time_left_ <= 0 || length(goal_ - now.at) < 25) {
    const Vec2 half = now.world.level().terrain.size() * 0.3;
    goal_ = {clamp_abs(now.at.x + random_.between(-kLegRange, kLegRange), half.x),
             clamp_abs(now.at.y + random_.between(-kLegRange, kLegRange), half.y)};
    goal_time_left_ = 30;
    clearance_ = random_.between(20, 50);
  }
  const double height = now.own.body.position.z - floor_ahead(now);
  const double climb = std::clamp(0.5 * (clearance_ - height), -3.0, 6.0);
  // It slows for a turn, for its goal, and for ground that rises faster than it climbs.
  const Vec2 way = goal_ - now.at;
  const double speed = std::min(cruising_speed, 0.3 * length(way)) *
                       saturate(dot(now.forward, unit(way))) * saturate(height / kLeastHeight - 1);
  return {.throttle = static_cast<float>(clamp_abs(0.25 * (speed - now.speed) + 0.025 * speed, 1)),
          .steer = height > kLeastHeight / 2 ? 0.5F * steer_toward(now, goal_) : 0,
          .rise = static_cast<float>(clamp_abs(0.3 * (climb - now.own.body.velocity.z), 1)),
          .strafe = static_cast<float>(clamp_abs(0.15 * cross(now.forward, now.velocity), 1))};
}

}  // namespace switchback
