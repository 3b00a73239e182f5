#include "common/vehicle/parts/steering.h"

#include <algorithm>

#include "common/core/scalar.h"
#include "common/core/trig.h"

namespace switchback {

Steering build_steering(const SteeringParams& params, std::span<const Wheel> wheels) {
  const auto steers = [](const Wheel& wheel) { return wheel.max_steer != 0; };
  const auto first_steered = std::ranges::find_if(wheels, steers);
  const Wheel& front = first_steered == wheels.end() ? wheels.front() : *first_steered;
  double fixed_x = 0;
  int fixed = 0;
  for (const Wheel& wheel : wheels) {
    if (steers(wheel) || wheel.axle == front.axle) continue;
    fixed_x += wheel.probe.hard_point.x;
    ++fixed;
  }
  const double rear_x = fixed > 0 ? fixed_x / fixed : wheels.back().probe.hard_point.x;
  return {.params = params,
          .front_lock = front.max_steer,
          .rear_lock = fixed > 0 ? 0 : wheels.back().max_steer,
          .wheelbase = front.probe.hard_point.x - rear_x};
}

double steering_target(const Steering& steering, const Input& controls, double speed) {
  if (controls.aids_off.steering && !steering.aid_always_on) return controls.steer;
  return controls.steer * saturate(value_at(steering.params.lock_by_speed_mps, std::abs(speed)));
}

double turn_steering(const Steering& steering, double steer, const Input& controls, double speed,
                     double dt) {
  const double target = steering_target(steering, controls, speed);
  const double time =
      controls.aids_off.steering && !steering.aid_always_on ? 0 : steering.params.time_to_lock_s;
  return time > dt / 2 ? move_toward(steer, target, dt / time) : target;
}

double steering_torque(const Steering& steering, std::span<const Wheel> wheels,
                       const Telemetry& telemetry, double dt) {
  if (steering.front_lock == 0) return 0;
  double torque = 0;
  for (std::size_t i = 0; i < wheels.size(); ++i) {
    const WheelTelemetry& wheel = telemetry.wheels[i];
    torque += (wheels[i].caster_trail * wheel.across_impulse / dt - wheel.aligning_torque) *
              wheels[i].max_steer;
  }
  return torque / std::abs(steering.front_lock) / steering.params.ratio *
         (1 - steering.params.power_assist);
}

void add_steered_probes(const Steering& steering, std::span<const Wheel> wheels, double steer,
                        WheelProbes& probes) {
  const trig::SinCos front = trig::sin_cos(-steer * steering.front_lock);
  const double rear_slope = steering.rear_lock == 0 ? 0 : trig::tan(-steer * steering.rear_lock);
  const double per_wheelbase = std::abs(steering.wheelbase) < 1e-3 ? 0 : 1 / steering.wheelbase;
  const double curvature = (front.sin / front.cos - rear_slope) * per_wheelbase;
  for (const Wheel& wheel : wheels) {
    WheelProbe& probe = probes.emplace_back(wheel.probe);
    if (wheel.max_steer == 0) continue;
    // Ackermann: a wheel at y is nearer the turn's center than its axle's middle by the factor
    // 1 - y × curvature, and the tangent of its angle is greater by the same.
    const trig::SinCos middle =
        wheel.max_steer == steering.front_lock ? front : trig::sin_cos(-steer * wheel.max_steer);
    const double nearer = 1 - steering.params.ackermann * probe.hard_point.y * curvature;
    const Vec2 heading{middle.cos * std::max(nearer, 0.05), middle.sin};
    const Vec2 toe = wheel.probe.heading;
    probe.heading =
        Vec2{heading.x * toe.x - heading.y * toe.y, heading.x * toe.y + heading.y * toe.x} *
        (1 / length(heading));
  }
}

}  // namespace switchback
