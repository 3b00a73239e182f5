#include "common/vehicle/kinds/hovercraft/hovercraft.h"

#include "common/core/scalar.h"
#include "common/vehicle/parts/supports.h"
#include "common/vehicle/vehicle_params.h"

namespace switchback {

void Hovercraft::check(const Params& params, const VehicleParams& whole, Problems& problems) {
  check_supports(whole.body, params.supports, problems);
}

Hovercraft::Hovercraft(const Params& params, const VehicleParams& whole)
    : KindOnWheels(build_supports(whole.body, params.supports, /*ride_on_water=*/true)),
      params_(params) {}

VehicleSpec Hovercraft::spec(const Params& params, const BodyParams& body) const {
  VehicleSpec spec = spec_on_wheels(body, wheels_);
  const FanParams& fans = params.fans;
  spec.top_speed =
      std::min(fans.thrust_n / (body.mass_kg * fans.damping_per_s.x + 1e-9), body.max_speed_mps);
  spec.grip = fans.thrust_n / (body.mass_kg * kGravity);
  spec.domain = MovementDomain::kLandAndWater;
  spec.float_height = spec.rest_height;
  spec.locomotion = Locomotion::kFans;
  spec.thrust = {fans.thrust_n, fans.reverse_share * fans.thrust_n, fans.strafe_n};
  spec.downwash = {.radius = spec.chassis.half_size().y, .reach = 1};
  return spec;
}

VehicleReadout Hovercraft::readout(const Params& /*params*/, const ReadoutContext& context) {
  constexpr double kFullWashSpeed = 12;  // m/s
  const Input& controls = context.state.controls;
  const double load = saturate(context.throttle() + 0.5 * std::abs(controls.strafe) +
                               0.3 * std::abs(controls.steer));
  const double effort = context.throttle() + length(context.state.body.velocity) / kFullWashSpeed;
  return {.engine = {.type = EngineType::kFans,
                     .cylinders = 5,
                     .pitch = mix(95, 260, load),
                     .lag = 0.4,
                     .load = load,
                     .level = mix(0.35, 0.9, load)},
          .downwash = 0.6 * saturate(effort)};
}

HovercraftState Hovercraft::state_at(double /*speed*/) const {
  return {rolling_wheels(wheels_, 0)};
}

void Hovercraft::step(State& state, StepContext& step) const {
  const FanParams& fans = params_.fans;
  const Input& controls = step.controls;
  const double thrust =
      controls.throttle * fans.thrust_n * (controls.throttle < 0 ? fans.reverse_share : 1);
  step.add_impulse(Vec3{thrust, -controls.strafe * fans.strafe_n, 0} * step.dt);
  Twist& next = step.next;
  next.spin.z -= controls.steer * fans.turn_nm * step.body.inverse_inertia.z * step.dt;
  next.velocity.x /= 1 + fans.damping_per_s.x * step.dt;
  next.velocity.y /= 1 + fans.damping_per_s.y * step.dt;
  next.spin.z /= 1 + fans.turn_damping_per_s * step.dt;

  // Braking lets the skirt drag.
  const double brake = controls.handbrake ? 1 : controls.brake;
  solve_supports(wheels_, brake * params_.supports.friction, state.wheels, step);
  step.outcome.busy |= controls.throttle != 0 || controls.strafe != 0 || controls.steer != 0;
  if (step.telemetry != nullptr) step.telemetry->braking = brake > 0;
}

}  // namespace switchback
