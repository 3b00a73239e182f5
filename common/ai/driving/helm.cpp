#include "common/ai/driving/helm.h"

#include "common/ai/driving/roamer.h"

namespace switchback {
namespace {

constexpr double kLookout = 60;      // m
constexpr double kShuntSpeed = 0.6;  // m/s

}  // namespace

// Bursts ahead swing the stern with their wash, and bursts astern keep the boat in its place.
Input Helm::amend(const Situation& now, const Input& input) {
  const double margin = 5 + now.outline.chassis.max.x;
  const double needed = margin + square(now.speed) / (2 * now.grip);
  const double room = clear_distance(now, unit(now.forward * 2 + now.velocity), kLookout);
  if (room < needed && rudder_ == 0) rudder_ = input.steer > 0 ? 1 : -1;
  if (room > needed + 2 * margin) rudder_ = 0;
  if (rudder_ == 0) return input;
  if (std::abs(now.speed) > kShuntSpeed) astern_ = now.speed > 0;
  return {.throttle = astern_ ? -1.0F : 1.0F, .steer = rudder_};
}

}  // namespace switchback
