#include "common/ai/driving/control_laws.h"

#include <algorithm>

#include "common/ai/driving/pedals.h"

namespace switchback {
namespace {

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
  const float steer = to_axis(2 * steer_toward(now, aim.point));
  if (std::abs(turn_between(now.forward, aim.point - now.at)) > 1 && now.speed < 5) {
    return {.brake = std::abs(now.speed) > 0.7 ? 0.5F : 0, .steer = steer};
  }
  const double cruising = 0.05 + aim.speed / std::max(now.spec.top_speed, 1.0);
  const double climb = rotate(now.own.body.orientation, kForward).z;
  const double throttle = std::min(cruising, 0.6) + 1.5 * climb + 0.3 * shortfall;
  return {
      .throttle = to_pedal(std::max(throttle, 0.7 * std::abs(steer) * saturate(2 + shortfall / 2))),
      .brake = to_pedal(-0.2 * (shortfall + 0.7)),
      .steer = steer};
}

// For a craft that is pushed against its drag.
double thrust_for(const Situation& now, const SteeringTarget& aim) {
  const double share = std::min(aim.speed / std::max(now.spec.top_speed, 1.0), 0.6);
  return share + 1.2 * shortfall_of(now, aim) / std::max(now.handling.max_braking, 1.0);
}

// The side fans work against its drift, and the skirt drags only when the fans cannot slow it.
Input drive_on_fans(const Situation& now, const SteeringTarget& aim) {
  const double shortfall = shortfall_of(now, aim);
  return {
      .throttle = to_axis(thrust_for(now, aim) + 2 * rotate(now.own.body.orientation, kForward).z),
      .brake = to_pedal(-0.1 * (shortfall + 5)),
      .steer = steer_toward(now, aim.point),
      .strafe = to_axis(0.4 * cross(unit(aim.point - now.at), now.velocity))};
}

// The rudder needs the propeller's wash, for which a hull that is turning accepts some speed.
Input drive_on_propeller(const Situation& now, const SteeringTarget& aim) {
  const float steer = steer_toward(now, aim.point);
  const Vec2 way = aim.point - now.at;
  const double bearing = std::abs(turn_between(now.forward, way));
  if (bearing > 0.45 && length(way) > aim.tolerance &&
      std::abs(curvature_toward(now.forward, way)) * now.handling.tightest_radius > 1) {
    // Too tight a turn: bursts ahead swing the stern, and bursts astern slow the hull again.
    const bool astern = now.speed > (now.own.controls.throttle < 0 ? 0 : 1.5);
    return {.throttle = astern ? -1.0F : 1.0F, .steer = steer};
  }
  const double throttle = thrust_for(now, aim);
  const bool washing = now.speed < std::min(aim.speed + 0.5, 4.0);
  return {.throttle = to_axis(washing ? std::max(throttle, 0.6 * std::abs(steer)) : throttle),
          .steer = steer};
}

constexpr double kSlowestTurn = 3;  // m/s, however tight the turn

// The front wheels point along their own motion, plus the slip angle that gives the force for the
// turn, plus some for the yaw rate that is missing. Since that motion includes the tail's slide,
// this countersteers by itself.
double upright_steer_angle(const Situation& now, double curvature) {
  const HandlingEstimate& handling = now.handling;
  const double wheelbase = now.spec.wheelbase;
  const double yaw_rate = now.own.body.angular_velocity.z;
  const double peak = handling.peak_slip_angle;
  const double slide = slide_angle(now);
  const double most = kGravity * handling.side_grip * std::max(now.ground.friction, 0.01);
  const double rolling = std::atan(curvature * wheelbase);
  const double angle =
      rolling + slide +
      handling.slip_angle_for(clamp_abs(curvature * square(now.speed) / most, 0.97)) +
      peak * (curvature * now.speed - yaw_rate);
  // Past their best slip angle, tires only grip less.
  const double motion =
      std::atan(std::tan(slide) + yaw_rate * wheelbase / std::max(now.speed, 1.0));
  const double gripping = motion + clamp_abs(angle - motion, std::max(1.1 * peak, 0.12));
  return mix(rolling, gripping, saturate(now.speed / 2 - 1.5));
}

// Leaning moves the body sideways, which is no slide, so a rider trusts that less.
double leaning_steer_angle(const Situation& now, double curvature) {
  const double missing_yaw_rate = curvature * now.speed - now.own.body.angular_velocity.z;
  const double correction = 0.12 * missing_yaw_rate + 0.5 * slide_angle(now);
  return std::atan(curvature * now.spec.wheelbase) +
         (now.speed > 3 ? correction * std::min(20 / now.speed, 1.0) : 0);
}

// For a vehicle with steered wheels.
Input pure_pursuit(const Situation& now, const SteeringTarget& aim) {
  const double cornering = aim.grip_share * now.cornering;
  const double wanted = curvature_for(now, aim);
  const double curvature = clamp_abs(wanted, cornering / std::max(square(now.speed), 1.0));
  const double angle = now.spec.locomotion == Locomotion::kLeaningWheels
                           ? leaning_steer_angle(now, curvature)
                           : upright_steer_angle(now, curvature);
  const double turn_speed =
      std::sqrt(mix(now.cornering, cornering, 0.5) / std::max(std::abs(wanted), 1e-6));
  Input input = pedals_for(now, std::min(aim.speed, std::max(turn_speed, kSlowestTurn)));
  input.throttle = std::min(input.throttle, static_cast<float>(aim.max_throttle));
  input.steer = to_axis(-angle / now.handling.lock_at(now.speed));
  return input;
}

}  // namespace

float steer_toward(const Situation& now, Vec2 point) {
  return to_axis(0.8 * now.own.body.angular_velocity.z -
                 2 * turn_between(now.forward, point - now.at));
}

Input drive_toward(const Situation& now, const SteeringTarget& aim) {
  switch (now.spec.locomotion) {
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
  if (now.spec.steers_wheels() && now.speed > 1) {
    return pure_pursuit(now, {.point = now.at + now.course * now.look_ahead()});
  }
  const bool flying = now.spec.locomotion == Locomotion::kRotor && now.own.air_time > 0;
  return {.brake = 1, .rise = flying ? to_axis(-0.3 * now.own.body.velocity.z) : 0};
}

}  // namespace switchback
