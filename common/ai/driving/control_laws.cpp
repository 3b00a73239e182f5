#include "common/ai/driving/control_laws.h"

#include <algorithm>
#include <variant>

#include "common/ai/driving/pursuit.h"
#include "common/vehicle/vehicle_params.h"

namespace switchback {
namespace {

float axis(double value) { return static_cast<float>(clamp_abs(value, 1)); }
float pedal(double value) { return static_cast<float>(saturate(value)); }

// In m/s. The further that the point is off the nose, the slower it should go.
double shortfall_of(const Situation& now, const Aim& aim) {
  constexpr double kTurningSpeed = 4;
  const double bearing = turn_between(now.forward, aim.point - now.at);
  return std::min(aim.speed, kTurningSpeed / std::max(std::abs(bearing), 0.01) + 1) - now.speed;
}

// It steers by splitting its torque, so a turn needs some throttle.
Input drive_tank(const Situation& now, const Aim& aim) {
  const double shortfall = shortfall_of(now, aim);
  const float steer = axis(2 * steer_toward(now, aim.point));
  return {.throttle = pedal(std::max(0.5 + 0.3 * shortfall, 0.7 * std::abs(steer))),
          .brake = pedal(-0.15 * (shortfall + 2)),
          .steer = steer};
}

// The side fans work against its drift, and the skirt drags only when the fans cannot slow it.
Input drive_hovercraft(const Situation& now, const Aim& aim) {
  const double shortfall = shortfall_of(now, aim);
  return {.throttle = axis(0.5 + 0.3 * shortfall),
          .brake = pedal(-0.1 * (shortfall + 5)),
          .steer = steer_toward(now, aim.point),
          .strafe = axis(0.4 * cross(unit(aim.point - now.at), now.velocity))};
}

// The rudder needs the propeller's wash.
Input drive_boat(const Situation& now, const Aim& aim) {
  const float steer = steer_toward(now, aim.point);
  const double throttle = 0.5 + 0.3 * shortfall_of(now, aim);
  return {.throttle = axis(now.speed < 4 ? std::max(throttle, 0.6 * std::abs(steer)) : throttle),
          .steer = steer};
}

}  // namespace

float steer_toward(const Situation& now, Vec2 point) {
  return axis(0.8 * now.own.body.angular_velocity.z -
              2 * turn_between(now.forward, point - now.at));
}

Input drive_toward(const Situation& now, const Aim& aim) {
  if (now.outline.habitat == Habitat::kWater) return drive_boat(now, aim);
  if (now.outline.habitat == Habitat::kLandAndWater) return drive_hovercraft(now, aim);
  const bool has_tracks = std::holds_alternative<TankParams>(now.world.params(now.own.model).kind);
  return has_tracks ? drive_tank(now, aim) : pursue(now, aim);
}

}  // namespace switchback
