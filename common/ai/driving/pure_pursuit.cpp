#include "common/ai/driving/pure_pursuit.h"

#include <algorithm>

#include "common/ai/driving/pedals.h"

namespace switchback {
namespace {

constexpr double kSlowestTurn = 3;  // m/s, however tight the turn

// The front wheels point along their own motion, plus the slip angle that gives the force for the
// turn, plus some for the yaw rate that is missing. Since that motion includes the tail's slide,
// this countersteers by itself.
double upright_steer_angle(const Situation& now, double curvature) {
  const HandlingEstimate& handling = now.handling;
  const double wheelbase = now.outline.wheelbase;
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
  return std::atan(curvature * now.outline.wheelbase) +
         (now.speed > 3 ? correction * std::min(20 / now.speed, 1.0) : 0);
}

}  // namespace

Input pure_pursuit(const Situation& now, const SteeringTarget& aim) {
  const double cornering = aim.grip_share * now.cornering;
  const double wanted = curvature_for(now, aim);
  const double curvature = clamp_abs(wanted, cornering / std::max(square(now.speed), 1.0));
  const double angle = now.outline.locomotion == Locomotion::kLeaningWheels
                           ? leaning_steer_angle(now, curvature)
                           : upright_steer_angle(now, curvature);
  const double turn_speed =
      std::sqrt(mix(now.cornering, cornering, 0.5) / std::max(std::abs(wanted), 1e-6));
  Input input = pedals_for(now, std::min(aim.speed, std::max(turn_speed, kSlowestTurn)));
  input.throttle = std::min(input.throttle, static_cast<float>(aim.max_throttle));
  input.steer = static_cast<float>(clamp_abs(-angle / now.handling.lock_at(now.speed), 1));
  return input;
}

}  // namespace switchback
