#include "common/vehicle/parts/assists.h"

#include "common/core/scalar.h"
#include "common/core/trig.h"

namespace switchback {
namespace {

constexpr double kAirborneAfter = 0.1;  // s; a shorter hop is still driving
constexpr double kFlipBelowUp = 0.7;    // a vehicle may flip when tilted past 45°
constexpr double kFlipRiseSpeed = 1;    // m/s, past which a flip lifts no more

// Critically damped, toward level.
void damp_tilt(double rate, StepContext& step) {
  const Vec2 tilt = tilt_of(step.world_up);
  Vec3& spin = step.next.spin;
  spin.x += implicit_spring_step(tilt.x, spin.x, rate * rate / 4, rate, step.dt);
  spin.y += implicit_spring_step(tilt.y, spin.y, rate * rate / 4, rate, step.dt);
}

void steer_in_air(const Vec3& strength, StepContext& step) {
  const Input& controls = step.controls;
  step.next.spin +=
      component_product(strength, {controls.steer, controls.throttle, -controls.steer}) * step.dt;
}

void stay_upright(const UprightParams& upright, StepContext& step) {
  const auto resist = [&](double angle, double limit_deg, double& rate) {
    const double excess = angle - clamp_abs(angle, radians(limit_deg));
    if (excess == 0) return;
    rate += implicit_spring_step(excess, rate, upright.stiffness_per_s2, upright.damping_per_s,
                                 step.dt);
  };
  const Vec2 tilt = tilt_of(step.world_up);
  resist(tilt.x, upright.roll_limit_deg, step.next.spin.x);
  resist(tilt.y, upright.pitch_limit_deg, step.next.spin.y);
}

void apply_flip(const FlipParams& flip, VehicleState& state, StepContext& step) {
  if (step.controls.flip != step.last_controls.flip && step.world_up.z < kFlipBelowUp &&
      state.flip_time_left == 0) {
    state.flip_time_left = static_cast<float>(flip.time_s);
  }
  if (state.flip_time_left == 0) return;
  const double active = std::min<double>(step.dt, state.flip_time_left);
  state.flip_time_left = static_cast<float>(std::max(0.0, state.flip_time_left - step.dt));
  step.outcome.busy = true;

  // A critically damped turn that is all but done when the time is up, within the torque allowed.
  const double rate = 14 / flip.time_s;
  const Vec2 tilt = tilt_of(step.world_up);
  Vec3& spin = step.next.spin;
  const Vec3 kick{implicit_spring_step(tilt.x, spin.x, rate * rate / 4, rate, active),
                  implicit_spring_step(tilt.y, spin.y, rate * rate / 4, rate, active),
                  implicit_spring_step(0, spin.z, 0, rate, active)};
  spin += clamp_length(kick, flip.torque_radps2 * active);
  // Turning pushes it off the ground too, and under a steady lift it would keep all of that speed.
  const double room = std::max(0.0, kFlipRiseSpeed - dot(step.next.velocity, step.world_up));
  step.next.velocity += step.world_up * std::min(flip.lift_mps2 * active, room);
}

}  // namespace

double implicit_spring_step(double angle, double rate, double stiffness, double damping,
                            double dt) {
  return (rate - stiffness * angle * dt) / (1 + (damping + stiffness * dt) * dt) - rate;
}

Vec2 tilt_of(const Vec3& world_up) {
  return {trig::atan2(world_up.y, world_up.z),
          trig::atan2(-world_up.x, length(Vec2{world_up.y, world_up.z}))};
}

void apply_assists(const AssistParams& assists, VehicleState& state, StepContext& step) {
  if (state.air_time > kAirborneAfter && !state.chassis_touching) {
    if (assists.anti_flip_per_s > 0) damp_tilt(assists.anti_flip_per_s, step);
    steer_in_air(assists.air_control_radps2, step);
  }
  if (assists.upright) stay_upright(*assists.upright, step);
  if (assists.flip) apply_flip(*assists.flip, state, step);
}

}  // namespace switchback
