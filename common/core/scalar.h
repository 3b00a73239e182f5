// Constants, unit conversions and small functions of one number.
#pragma once

#include <algorithm>
#include <cmath>
#include <numbers>

namespace switchback {

inline constexpr double kPi = std::numbers::pi;
inline constexpr double kGravity = 9.81;  // m/s²

constexpr double radians(double angle_deg) { return angle_deg * (kPi / 180); }
constexpr double degrees(double angle_rad) { return angle_rad * (180 / kPi); }
constexpr double from_rpm(double rpm) { return rpm * (kPi / 30); }
constexpr double to_rpm(double rad_per_s) { return rad_per_s * (30 / kPi); }

constexpr double square(double x) { return x * x; }
constexpr double mix(double from, double to, double share) { return from + (to - from) * share; }
constexpr double saturate(double x) { return std::clamp(x, 0.0, 1.0); }
constexpr double clamp_abs(double x, double limit) { return std::clamp(x, -limit, limit); }
constexpr double sign(double x) { return x < 0 ? -1.0 : 1.0; }

// Rises from 0 to 1 over [0, 1], flat at both ends.
constexpr double smoothstep(double x) {
  const double t = saturate(x);
  return t * t * (3 - 2 * t);
}

constexpr double move_toward(double from, double to, double max_step) {
  return std::clamp(to, from - max_step, from + max_step);
}

// The same direction, in (-pi, pi].
inline double wrap_angle(double angle) {
  return angle - 2 * kPi * std::ceil((angle - kPi) / (2 * kPi));
}

}  // namespace switchback
