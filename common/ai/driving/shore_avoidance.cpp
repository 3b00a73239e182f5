#include "common/ai/driving/shore_avoidance.h"

#include "common/ai/driving/wander_planner.h"

namespace switchback {
namespace {

constexpr double kShoreLookAhead = 60;  // m
constexpr double kPivotSpeed = 0.6;     // m/s

}  // namespace

// Bursts ahead swing the stern with their wash, and bursts astern keep the hull in its place.
Input ShoreAvoidance::adjust(const Situation& now, const Input& input) {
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
