#include "common/ai/driving/pursuit.h"

#include <algorithm>

#include "common/vehicle/vehicle_params.h"

namespace switchback {
namespace {

constexpr double kCorneringShare = 0.65;  // of the grip
constexpr double kYawGain = 0.12;         // radians of steering for each rad/s of missing yaw rate
constexpr double kSlowest = 5;            // m/s, however tight the turn

// Of the circle through the point that is tangent to the heading: 2 sin(bearing) / distance.
double curvature_toward(const Situation& now, Vec2 point) {
  const double bearing = clamp_abs(turn_between(now.forward, point - now.at), kPi / 2);
  return 2 * std::sin(bearing) / std::max(length(point - now.at), 4.0);
}

// The angle between the nose and the rear axle's motion, which grows as the tail slides out.
double slide_angle(const Situation& now) {
  const double sideways = cross(now.forward, now.velocity) -
                          now.own.body.angular_velocity.z * now.outline.wheelbase / 2;
  return std::atan2(sideways, std::max(std::abs(now.speed), 4.0));
}

// The angle at full steering input, which many cars reduce with speed. A rider steers no harder
// than the greatest lean can balance.
double available_lock(const Situation& now) {
  if (std::holds_alternative<MotorcycleParams>(now.world.params(now.own.model).kind)) {
    const double leaning = kGravity * std::sin(std::atan(now.outline.grip));
    return std::min(std::atan2(now.outline.wheelbase * leaning, square(now.speed)),
                    now.outline.max_steer);
  }
  const auto* wheeled = std::get_if<WheeledParams>(&now.world.params(now.own.model).kind);
  const double share =
      wheeled == nullptr ? 1 : value_at(wheeled->steering.lock_by_speed_mps, std::abs(now.speed));
  return std::max(share * now.outline.max_steer, 0.02);
}

}  // namespace

Input pursue(const Situation& now, const Aim& aim) {
  const double cornering = kCorneringShare * now.grip;
  const double wanted = curvature_toward(now, aim.point);
  const double curvature = clamp_abs(wanted, cornering / std::max(square(now.speed), 1.0));
  const double missing_yaw_rate = curvature * now.speed - now.own.body.angular_velocity.z;
  const double slide = slide_angle(now);
  const double angle = std::atan(curvature * now.outline.wheelbase) +
                       (now.speed > 3 ? kYawGain * missing_yaw_rate + 0.5 * slide : 0);

  const double turn_speed = std::sqrt(1.3 * cornering / std::max(std::abs(wanted), 1e-4));
  const double shortfall = std::min(aim.speed, std::max(turn_speed, kSlowest)) - now.speed;
  const double climb = rotate(now.own.body.orientation, kForward).z;
  const double traction = saturate(1.4 - 10 * std::abs(slide));
  // A steep descent takes more brake for the same slowing.
  const double most_brake = 0.05 * now.grip + 2 * std::max(-climb - 0.12, 0.0);
  return {.throttle = static_cast<float>(saturate(0.15 + 0.25 * shortfall + 2 * climb) * traction),
          .brake = static_cast<float>(std::clamp(-0.12 * (shortfall + 1), 0.0, most_brake)),
          .steer = static_cast<float>(clamp_abs(-angle / available_lock(now), 1))};
}

}  // namespace switchback
