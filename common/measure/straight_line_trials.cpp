// The trials in a straight line: acceleration, top speed, braking and climbing.
#include <fmt/core.h>

#include <algorithm>
#include <cstdint>

#include "common/core/scalar.h"
#include "common/measure/test_drive.h"
#include "common/measure/trials.h"

namespace switchback {
namespace {

constexpr double k100Kmh = 100 / 3.6;

// Keeps the nose toward +x, more gently at speed.
float steer_straight(const TestDrive& drive) {
  const double off = heading(drive.body().orientation) + 0.3 * drive.body().angular_velocity.z;
  return static_cast<float>(clamp_abs(off * 20 / (10 + std::abs(drive.speed())), 1));
}

enum class ClimbResult : std::uint8_t { kClimbed, kTooLittleThrottle, kTooMuchThrottle };

ClimbResult try_climb(const VehicleParams& params, double grade, double throttle) {
  constexpr double kDistance = 3;      // m
  constexpr double kTimeAllowed = 20;  // s
  constexpr double kWheelspin = 1;     // m/s
  TestDrive drive(params, {}, grade);
  const Vec3 uphill = normalized(Vec3{1, 0, grade});
  const Vec3 start = drive.body().position;
  bool spun = false;
  for (double gone = 0; drive.time() < kTimeAllowed && gone > -kDistance && !drive.overturned();) {
    drive.step({.throttle = static_cast<float>(throttle), .steer = steer_straight(drive)});
    gone = dot(drive.body().position - start, uphill);
    if (gone > kDistance) return ClimbResult::kClimbed;
    spun = spun || std::ranges::any_of(drive.telemetry().wheels, [&](const WheelTelemetry& wheel) {
             return wheel.spin * wheel.radius - std::max(drive.speed(), 0.0) > kWheelspin;
           });
  }
  return spun || drive.overturned() ? ClimbResult::kTooMuchThrottle
                                    : ClimbResult::kTooLittleThrottle;
}

// Searches for a throttle between stalling and wheelspin.
bool can_climb(const VehicleParams& params, double grade) {
  constexpr int kTries = 11;
  double throttle = 1;
  double change = 0.5;
  for (int i = 0; i < kTries && throttle <= 1; ++i, change /= 2) {
    const ClimbResult climb = try_climb(params, grade, throttle);
    if (climb == ClimbResult::kClimbed) return true;
    throttle += climb == ClimbResult::kTooMuchThrottle ? -change : change;
  }
  return false;
}

}  // namespace

FullThrottleResult drive_at_full_throttle(const VehicleParams& params) {
  constexpr double kLongestRun = 1200;  // s
  constexpr double kTimeout = 15;       // s without a real gain
  constexpr double kRealGain = 0.005;   // m/s
  TestDrive drive(params);
  std::optional<double> to_100_kmh;
  double top = 0;
  double top_at_last_gain = 0;
  for (double gained_at = 0; drive.time() < std::min(gained_at + kTimeout, kLongestRun);) {
    const double before = drive.speed();
    drive.step({.throttle = 1, .steer = steer_straight(drive)});
    if (drive.overturned()) {
      const Measurement failed = Measurement::none("it overturns at full throttle");
      return {to_100_kmh ? Measurement{to_100_kmh} : failed, failed};
    }
    if (!to_100_kmh && drive.speed() >= k100Kmh) {
      to_100_kmh = drive.time() - drive.dt() * (drive.speed() - k100Kmh) / (drive.speed() - before);
    }
    top = std::max(top, drive.speed());
    if (top > top_at_last_gain + kRealGain) {
      top_at_last_gain = top;
      gained_at = drive.time();
    }
  }
  if (top < 0.1) {
    const Measurement failed = Measurement::none("it does not move under its own power");
    return {failed, failed};
  }
  return {to_100_kmh ? Measurement{to_100_kmh} : Measurement::none("it does not reach 100 km/h"),
          {top}};
}

Measurement measure_braking(const VehicleParams& params) {
  constexpr double kLongestStop = 60;  // s
  TestDrive drive(params, {.speed = k100Kmh});
  double distance = 0;
  while (drive.time() < kLongestStop) {
    const Vec3 before = drive.body().velocity;
    drive.step({.brake = 1, .steer = steer_straight(drive)});
    const Vec2 velocity = drive.body().velocity.xy();
    distance += length(before.xy() + velocity) / 2 * drive.dt();
    if (drive.overturned()) return Measurement::none("it overturns under braking");
    if (length(velocity) < 0.01 || dot(velocity, before.xy()) < 0) return {distance};
  }
  return Measurement::none(fmt::format("it does not stop within {} s", kLongestStop));
}

Measurement measure_steepest_grade(const VehicleParams& params) {
  double climbed = 0;
  double failed = 3;
  while (failed - climbed > 0.001) {
    const double grade = (climbed + failed) / 2;
    (can_climb(params, grade) ? climbed : failed) = grade;
  }
  return climbed > 0 ? Measurement{100 * climbed}
                     : Measurement::none("it does not start on any slope");
}

}  // namespace switchback
