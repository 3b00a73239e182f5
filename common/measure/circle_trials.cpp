// The trials on a circle: the turning circle and the skidpad. Both turn left.
#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <deque>
#include <numeric>

#include "common/core/scalar.h"
#include "common/measure/test_drive.h"
#include "common/measure/trials.h"

namespace switchback {
namespace {

constexpr double kSkidpadRadius = 50;  // m

// Steers counterclockwise around the origin. An outer loop asks for the curvature that closes on
// the circle, and an inner one steers until the yaw rate gives it, which also catches a slide.
class CircleSteering {
 public:
  explicit CircleSteering(double full_lock_curvature) : full_lock_(full_lock_curvature) {}

  float steer(const BodyState& body, double dt) {
    constexpr double kClosingRate = 0.7;  // rad/s, critically damped
    const double speed = std::max(length(body.velocity), 1.0);
    const double radius = length(body.position.xy());
    const double outward_speed = dot(body.velocity.xy(), body.position.xy()) / radius;
    const double pull =
        square(kClosingRate) * (radius - kSkidpadRadius) + 2 * kClosingRate * outward_speed;
    const double wanted = 1 / kSkidpadRadius + pull / square(speed);
    const double lacking = wanted - body.angular_velocity.z / speed;
    understeer_ = clamp_abs(understeer_ + 3 * lacking * dt, std::abs(full_lock_));
    // At a crawl the yaw rate follows the steering within a tick, and this gain would make it
    // chatter.
    const double gain = 2 * saturate(speed / 10 - 0.2);
    return static_cast<float>(clamp_abs(-(wanted + gain * lacking + understeer_) / full_lock_, 1));
  }

 private:
  double full_lock_;
  double understeer_ = 0;  // as a curvature
};

FullLockResult drive_at_lock(const VehicleParams& params, float share) {
  constexpr double kWalkingPace = 1;    // m/s
  constexpr double kSettlingTime = 30;  // s
  TestDrive drive(params);
  while (drive.time() < kSettlingTime) {
    Input input = drive.pedals_for(kWalkingPace);
    input.steer = -share;
    drive.step(input);
  }
  const BodyState& body = drive.body();
  const double speed = length(body.velocity);
  if (speed < 0.05 || drive.overturned())
    return {Measurement::none("it cannot drive at full lock")};
  const double curvature = body.angular_velocity.z / speed;
  if (std::abs(curvature) < 1e-3) return {Measurement::none("it does not steer")};

  const Vec3 center = body.position + cross(kUp, body.velocity) / body.angular_velocity.z;
  double radius = 1 / std::abs(curvature);
  for (const WheelTelemetry& wheel : drive.telemetry().wheels) {
    radius = std::max(radius, length((body.frame().to_world(wheel.hub) - center).xy()));
  }
  return {{2 * radius}, curvature / share};
}

}  // namespace

// A weak motor may stall against the scrub of its tires there, and still corner well.
FullLockResult drive_at_full_lock(const VehicleParams& params) {
  FullLockResult lock = drive_at_lock(params, 1);
  if (lock.curvature == 0) lock.curvature = drive_at_lock(params, 0.2F).curvature;
  return lock;
}

Measurement measure_skidpad(const VehicleParams& params, double full_lock_curvature) {
  constexpr double kRamp = 0.002;       // g a second
  constexpr double kHoldTime = 5;       // s
  constexpr double kLane = 1;           // m to each side of the circle
  constexpr double kSettlingTime = 20;  // s
  constexpr double kMinArc = 30;        // m in the lane
  constexpr double kTimeout = 30;       // s without a better figure
  TestDrive drive(params, {.at = {0, -kSkidpadRadius}});
  CircleSteering steering(full_lock_curvature);
  const auto hold_ticks = static_cast<std::size_t>(kHoldTime / drive.dt());
  std::deque<double> held;  // the sideways acceleration at each of the last ticks, in g
  double best = 0;
  double arc = 0;
  for (double best_at = kSettlingTime; drive.time() < best_at + kTimeout && !drive.overturned();) {
    Input input = drive.pedals_for(std::sqrt(kRamp * drive.time() * kGravity * kSkidpadRadius));
    input.steer = steering.steer(drive.body(), drive.dt());
    drive.step(input);

    const Vec2 at = drive.body().position.xy();
    const double radius = length(at);
    if (std::abs(radius - kSkidpadRadius) > kLane) held.clear();
    held.push_back(square(cross(at, drive.body().velocity.xy()) / radius) / radius / kGravity);
    if (held.size() < hold_ticks) continue;
    arc += drive.speed() * drive.dt();
    const double mean = std::reduce(held.begin(), held.end()) / static_cast<double>(held.size());
    held.pop_front();
    if (mean > best + 1e-4) {
      best = mean;
      best_at = drive.time();
    }
  }
  if (arc > kMinArc) return {best};
  return Measurement::none(fmt::format("it cannot hold a circle of {} m radius", kSkidpadRadius));
}

}  // namespace switchback
