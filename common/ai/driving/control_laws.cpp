#include "common/ai/driving/control_laws.h"

#include <algorithm>

#include "common/ai/driving/pure_pursuit.h"

namespace switchback {
namespace {

float axis(double value) { return static_cast<float>(clamp_abs(value, 1)); }
float pedal(double value) { return static_cast<float>(saturate(value)); }

// In m/s. The further that the point is off the nose, the slower it should go.
double shortfall_of(const Situation& now, const SteeringTarget& aim) {
  constexpr double kTurningSpeed = 4;
  const double bearing = turn_between(now.forward, aim.point - now.at);
  return std::min(aim.speed, kTurningSpeed / std::max(std::abs(bearing), 0.01) + 1) - now.speed;
}

// It steers by splitting its torque, so a turn needs some throttle. With none, it turns on the
// spot.
Input drive_skid_steered(const Situation& now, const SteeringTarget& aim) {
  const double shortfall = shortfall_of(now, aim);
  const float steer = axis(2 * steer_toward(now, aim.point));
  if (std::abs(turn_between(now.forward, aim.point - now.at)) > 1 && now.speed < 5) {
    return {.brake = std::abs(now.speed) > 0.7 ? 0.5F : 0, .steer = steer};
  }
  const double cruising = 0.05 + aim.speed / std::max(now.outline.top_speed, 1.0);
  const double climb = rotate(now.own.body.orientation, kForward).z;
  const double throttle = std::min(cruising, 0.6) + 1.5 * climb + 0.3 * shortfall;
  return {
      .throttle = pedal(std::max(throttle, 0.7 * std::abs(steer) * saturate(2 + shortfall / 2))),
      .brake = pedal(-0.2 * (shortfall + 0.7)),
      .steer = steer};
}

// For a craft that is pushed against its drag.
double thrust_for(const Situation& now, const SteeringTarget& aim) {
  const double share = std::min(aim.speed / std::max(now.outline.top_speed, 1.0), 0.6);
  return share + 1.2 * shortfall_of(now, aim) / std::max(now.handling.max_braking, 1.0);
}

// The side fans work against its drift, and the skirt drags only when the fans cannot slow it.
Input drive_on_fans(const Situation& now, const SteeringTarget& aim) {
  const double shortfall = shortfall_of(now, aim);
  return {.throttle = axis(thrust_for(now, aim) + 2 * rotate(now.own.body.orientation, kForward).z),
          .brake = pedal(-0.1 * (shortfall + 5)),
          .steer = steer_toward(now, aim.point),
          .strafe = axis(0.4 * cross(unit(aim.point - now.at), now.velocity))};
}

// The rudder needs the propeller's wash, for which a hull that is turning accepts some speed.
Input drive_on_propeller(const Situation& now, const SteeringTarget& aim) {
  const float steer = steer_toward(now, aim.point);
  const Vec2 way = aim.point - now.at;
  const double bearing = std::abs(turn_between(now.forward, way));
  if (bearing > 0.45 && length(way) > aim.tolerance &&
      std::abs(curvature_toward(now.forward, way)) * now.handling.tightest_radius > 1) {
    // Too tight a turn: bursts ahead swing the stern, and bursts astern take the way off again.
    const bool astern = now.speed > (now.own.controls.throttle < 0 ? 0 : 1.5);
    return {.throttle = astern ? -1.0F : 1.0F, .steer = steer};
  }
  const double throttle = thrust_for(now, aim);
  const bool washing = now.speed < std::min(aim.speed + 0.5, 4.0);
  return {.throttle = axis(washing ? std::max(throttle, 0.6 * std::abs(steer)) : throttle),
          .steer = steer};
}

}  // namespace

float steer_toward(const Situation& now, Vec2 point) {
  return axis(0.8 * now.own.body.angular_velocity.z -
              2 * turn_between(now.forward, point - now.at));
}

Input drive_toward(const Situation& now, const SteeringTarget& aim) {
  switch (now.outline.locomotion) {
    case Locomotion::kPropeller:
      return drive_on_propeller(now, aim);
    case Locomotion::kFans:
      return drive_on_fans(now, aim);
    case Locomotion::kSkidSteer:
      return drive_skid_steered(now, aim);
    default:
      return pure_pursuit(now, aim);
  }
}

Input hold_still(const Situation& now) {
  if (now.outline.steers_wheels() && now.speed > 1) {
    return pure_pursuit(now, {.point = now.at + now.course * now.look_ahead()});
  }
  const bool flying = now.outline.locomotion == Locomotion::kRotor && now.own.air_time > 0;
  return {.brake = 1, .rise = flying ? axis(-0.3 * now.own.body.velocity.z) : 0};
}

}  // namespace switchback
