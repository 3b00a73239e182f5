#include "common/vehicle/kinds/helicopter/helicopter.h"

#include <algorithm>
#include <numeric>

#include "common/core/scalar.h"
#include "common/core/trig.h"
#include "common/vehicle/parts/assists.h"
#include "common/vehicle/parts/supports.h"
#include "common/vehicle/vehicle_params.h"

namespace switchback {
namespace {

constexpr double kRotorTipSpeed = 210;  // m/s, much the same for every helicopter
// The collective while it stands with no rise: a share of hovering thrust that keeps it down.
constexpr double kGroundCollective = 0.3;
// The collective makes up for a tilt, but not past the one with this cosine.
constexpr double kMinCompensatedTiltCosine = 0.7;
constexpr double kBrakingTiltSpeed = 6;  // m/s at which the brake asks for full tilt

bool is_on_ground(const StepContext& step) {
  for (std::size_t i = 0; i < step.surroundings.ground.size(); ++i) {
    const GroundSample& ground = step.surroundings.ground[i];
    if (ground.contacts > 0 && ground.drop < step.surroundings.probes[i].travel) return true;
  }
  return false;
}

// With the body more than half under water.
bool is_submerged(const StepContext& step) {
  const auto& depths = step.surroundings.water_depths;
  if (depths.empty()) return false;
  return std::accumulate(depths.begin(), depths.begin() + kChassisFloats, 0.0) > 0;
}

}  // namespace

void Helicopter::check(const Params& params, const VehicleParams& whole, Problems& problems) {
  check_supports(whole.body, params.supports, problems);
}

Helicopter::Helicopter(const Params& params, const VehicleParams& whole)
    : KindOnWheels(build_supports(whole.body, params.supports)), params_(params) {}

VehicleSpec Helicopter::spec(const Params& params, const BodyParams& body) const {
  VehicleSpec spec = spec_on_wheels(body, wheels_);
  const RotorParams& rotor = params.rotor;
  spec.grip = rotor.gravity_scale * trig::tan(radians(rotor.max_tilt_deg));
  spec.top_speed = std::min(spec.grip * kGravity / (rotor.drag_per_s.x + 1e-9), body.max_speed_mps);
  spec.domain = MovementDomain::kAir;
  spec.locomotion = Locomotion::kRotor;
  spec.downwash = {.radius = 0.7 * rotor.radius_m, .reach = 3 * rotor.radius_m};
  return spec;
}

VehicleReadout Helicopter::readout(const Params& params, const ReadoutContext& context) {
  const double rotor_speed = context.telemetry.rotor_speed;
  const double turns_per_second = rotor_speed * kRotorTipSpeed / (2 * kPi * params.rotor.radius_m);
  const double load =
      saturate(0.45 + 0.4 * context.state.controls.rise + 0.25 * context.throttle());
  return {.engine = {.type = EngineType::kRotor,
                     .cylinders = 2,
                     .pitch = 2 * turns_per_second,
                     .lag = 0.15,
                     .load = load,
                     .level = rotor_speed * mix(0.7, 1, load)},
          .downwash = square(rotor_speed)};
}

HelicopterState Helicopter::state_at(double speed) const {
  return {rolling_wheels(wheels_, 0), speed == 0 ? 0.0F : 1.0F};
}

// The stay-upright spring, drawn toward the tilt that the controls ask for.
void Helicopter::hold_attitude(double authority, StepContext& step) const {
  const RotorParams& rotor = params_.rotor;
  const Input& controls = step.controls;
  const Twist& start = step.start;
  const double yaw_rate = -controls.steer * radians(rotor.yaw_rate_deg_per_s);
  const double brake = (controls.handbrake ? 1 : controls.brake) / kBrakingTiltSpeed;
  const double max_tilt = radians(rotor.max_tilt_deg);
  // It banks into a turn as far as would carry it around with no slip.
  const double bank =
      trig::atan2(-yaw_rate * start.velocity.x, step.surroundings.environment.gravity);
  const Vec2 wanted{
      clamp_abs(max_tilt * (controls.strafe + brake * start.velocity.y) + bank, max_tilt),
      max_tilt * clamp_abs(controls.throttle - brake * start.velocity.x, 1)};

  const Vec2 error = tilt_of(step.world_up) - wanted;
  const Vec3 rate = step.next.spin - step.world_up * yaw_rate;
  const double stiffness = authority * rotor.stiffness_per_s2;
  const double damping = authority * rotor.damping_per_s;
  step.next.spin += {implicit_spring_step(error.x, rate.x, stiffness, damping, step.dt),
                     implicit_spring_step(error.y, rate.y, stiffness, damping, step.dt),
                     implicit_spring_step(0, rate.z, 0, damping, step.dt)};
}

void Helicopter::step(State& state, StepContext& step) const {
  const RotorParams& rotor = params_.rotor;
  const double rise = step.controls.rise;
  // Rise starts the rotor. It winds down on the ground, in water, and lying on its side.
  const bool landed = is_on_ground(step) && rise <= 0;
  const bool running = !landed && !is_submerged(step) && step.world_up.z > 0.2 &&
                       (rise > 0 || state.rotor_speed > 0);
  state.rotor_speed = static_cast<float>(move_toward(state.rotor_speed, running ? 1 : 0,
                                                     step.dt / std::max(rotor.spool_time_s, 1e-6)));
  const double power = square(state.rotor_speed);

  const double full_gravity = step.surroundings.environment.gravity;
  const double gravity = rotor.gravity_scale * full_gravity;
  const double hover = 1 / std::max(step.world_up.z, kMinCompensatedTiltCosine);
  const double collective =
      landed ? kGroundCollective
             : std::clamp(hover + rise * (rotor.thrust_ratio - 1), 0.0, rotor.thrust_ratio);
  Vec3& velocity = step.next.velocity;
  velocity +=
      (kUp * (power * collective * gravity) + step.world_up * (full_gravity - gravity)) * step.dt;

  // The rotor damps motion along the level axes of its heading, so tilting changes no height.
  const Vec3 left = normalized(cross(step.world_up, kForward), kLeft);
  const Basis level{cross(left, step.world_up), left, step.world_up};
  const Vec3 rate = rotor.drag_per_s * (power * step.dt);
  velocity = level.to_world(component_product(
      level.to_local(velocity), {1 / (1 + rate.x), 1 / (1 + rate.y), 1 / (1 + rate.z)}));
  if (!landed) hold_attitude(power, step);

  solve_supports(wheels_, params_.supports.friction, state.wheels, step);
  step.outcome.busy |= state.rotor_speed > 0;
  if (step.telemetry != nullptr) step.telemetry->rotor_speed = state.rotor_speed;
}

}  // namespace switchback
