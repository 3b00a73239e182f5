#include "common/ai/driving/traffic_avoidance.h"

#include <algorithm>

namespace switchback {
namespace {

constexpr double kHorizon = 3;            // s
constexpr double kAvoidanceRange = 90;    // m
constexpr double kSideClearance = 1.8;    // m between the sides
constexpr double kMinPassingSpeed = 2.5;  // m/s, to get around something that has stopped

}  // namespace

SteeringTarget avoid_traffic(const Situation& now, SteeringTarget aim) {
  const Vec2 course = unit(now.forward + unit(aim.point - now.at));
  double sidestep = 0;
  for (const ObservedVehicle& other : now.vehicles) {
    const Vec2 apart = position_of(other) - now.at;
    if (dot(apart, apart) > square(kAvoidanceRange)) continue;
    if (!now.can_collide_with(*other.state)) continue;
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

}  // namespace switchback
