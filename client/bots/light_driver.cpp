#include "client/bots/light_driver.h"

#include <algorithm>
#include <cmath>

#include "common/core/scalar.h"

namespace switchback {
namespace {

constexpr double kRadius = 18;          // m
constexpr double kMinCircleSpeed = 7;   // m/s
constexpr double kMaxCircleSpeed = 10;  // m/s, which takes 0.57 g
constexpr double kLead = 0.6;           // radians around the circle to the point that it steers for
constexpr double kStuckTime = 5;        // s
constexpr double kControlRate = 2;      // whole travels of a control a second

}  // namespace

void LightDriver::observe(const VehicleState& own, double now) {
  const Vec2 at = own.body.position.xy();
  const Vec2 nose = rotate(own.body.orientation, kForward).xy();
  if (!center_ || own.respawns != respawns_) {
    center_ = at + Vec2{-nose.y, nose.x} * kRadius;
    respawns_ = own.respawns;
    moved_at_ = now;
  }
  if (now >= change_at_) {
    speed_ = random_.between(kMinCircleSpeed, kMaxCircleSpeed);
    change_at_ = now + random_.between(2, 6);
  }
  const Vec2 out = at - *center_;
  const double angle = std::atan2(out.y, out.x) + kLead;
  const Vec2 way = Vec2{std::cos(angle), std::sin(angle)} * kRadius - out;
  const double speed = own.body.forward_speed();
  wanted_.steer = static_cast<float>(clamp_abs(-std::atan2(cross(nose, way), dot(nose, way)), 1.0));
  wanted_.throttle = static_cast<float>(std::clamp(0.15 + 0.2 * (speed_ - speed), 0.0, 0.7));

  if (std::abs(speed) > 1) moved_at_ = now;
  if (now - moved_at_ < kStuckTime) return;
  ++input_.reset;
  moved_at_ = now;
}

Input LightDriver::drive(double tick_seconds) {
  const auto move = [&](float from, float to) {
    return static_cast<float>(move_toward(double{from}, double{to}, kControlRate * tick_seconds));
  };
  input_.steer = move(input_.steer, wanted_.steer);
  input_.throttle = move(input_.throttle, wanted_.throttle);
  return input_;
}

}  // namespace switchback
