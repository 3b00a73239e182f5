#include "common/vehicle/kinds/wheeled/wheeled.h"

#include <algorithm>

#include "common/core/scalar.h"
#include "common/core/trig.h"
#include "common/vehicle/parts/wheel_solver.h"
#include "common/vehicle/vehicle_params.h"

namespace switchback {
namespace {

constexpr double kDieselRpm = 3500;     // an engine that turns no faster sounds of a big six
constexpr double kAutoHoldSpeed = 0.5;  // m/s

bool is_driven(const AxleParams& axle) {
  return axle.left.driven.value_or(axle.driven) || axle.right.driven.value_or(axle.driven);
}

double torque_at_wheels(const WheeledParams& car) {
  if (car.motor) return car.motor->torque_nm;
  if (!car.engine || !car.gearbox) return 0;
  return std::ranges::max(car.engine->torque_rpm_nm, {}, &Vec2::y).y *
         std::ranges::max(car.gearbox->ratios) * car.gearbox->final_drive * car.gearbox->efficiency;
}

// An open differential gives both wheels only what the lighter one can take.
double driven_share(std::span<const AxleParams> axles) {
  double driven = 0;
  for (const AxleParams& axle : axles) {
    const bool open = axle.track_m > 0 && axle.differential.type == DifferentialType::kOpen;
    const int wheels = static_cast<int>(axle.left.driven.value_or(axle.driven)) +
                       static_cast<int>(axle.right.driven.value_or(axle.driven));
    driven += wheels * (open ? 0.4 : 0.5);
  }
  return driven / static_cast<double>(axles.size());
}

WheelDemand demand_on(const Wheel& wheel, double brake, bool handbrake, bool anti_lock) {
  if (!handbrake) return {.brake = brake * wheel.brake_torque, .anti_lock = anti_lock};
  return {.brake = brake * wheel.brake_torque + wheel.handbrake_torque,
          .anti_lock = anti_lock && wheel.handbrake_torque == 0,
          .grip = {wheel.handbrake_grip, wheel.handbrake_grip}};
}

constexpr double kMinControlledSpeed = 4;  // m/s
constexpr double kAnticipation = 0.3;      // s for which a yaw that grip cannot follow is counted
// Shares of a tire's best slip angle.
constexpr double kOversteerFrom = 0.6;
constexpr double kUndersteerFrom = 1.2;

struct StabilityIntervention {
  std::size_t wheel = 0;
  double brake = 0;     // share of that wheel's brake
  double throttle = 1;  // share that is left
};

// Stability control: brakes one wheel and eases the throttle when an axle starts to slide.
StabilityIntervention control_stability(std::span<const Wheel> wheels, const StepContext& step) {
  const Twist& motion = step.start;
  const GroundSample& ground = step.surroundings.ground[wheels.size() - 1];
  const Vec3 velocity = motion.velocity - ground.velocity;
  if (ground.contacts == 0 || velocity.x < kMinControlledSpeed) return {};
  // Positive when the tire pushes to the left.
  const auto slip_of = [&](std::size_t i, double more) {
    const Vec2 own{velocity.x, velocity.y + motion.spin.z * wheels[i].probe.hard_point.x};
    return (cross(own, step.surroundings.probes[i].heading) / velocity.x + more) /
           wheels[i].tire.across.extremum_slip;
  };
  const double max_yaw = ground.friction * wheels.back().tire.across.extremum_grip *
                         step.surroundings.environment.gravity / velocity.x;
  const std::size_t last = wheels.size() - 1;
  const double rear =
      slip_of(last, kAnticipation * (motion.spin.z - clamp_abs(motion.spin.z, max_yaw)));
  // The outer front wheel turns the nose out of a spin, and the inner rear one turns it in.
  if (const double excess = saturate(2 * (std::abs(rear) - kOversteerFrom)); excess > 0) {
    return {rear > 0 ? wheels.front().other : 0, excess, 1 - excess};
  }
  const double front = slip_of(0, 0);
  const double excess = saturate(std::abs(front) - kUndersteerFrom);
  return {front > 0 ? wheels.back().other : last, excess / 4, 1 - excess / 2};
}

}  // namespace

void Wheeled::check(const Params& params, const VehicleParams& whole, Problems& problems) {
  check_tire(params.tire, problems);
  check_curve(params.steering.lock_by_speed_mps, "steering.lock_by_speed_mps", problems);
  check_power({params.engine, params.gearbox, params.motor}, problems);
  check_axles(whole.body, params.tire, params.axles, problems);
  problems.add_if((params.engine || params.motor) && std::ranges::none_of(params.axles, is_driven),
                  params.engine ? "engine" : "motor",
                  "drives no wheel: set driven = true on an axle");
}

void Wheeled::check_plausibility(const Params& params, const VehicleParams& whole,
                                 Problems& warnings) {
  check_axle_plausibility(whole.body, params.tire, params.axles, warnings);
  if (params.engine) check_engine_plausibility(whole.body, *params.engine, warnings);
  const auto largest = [&](double AxleParams::* key) {
    double max = 0;
    for (const AxleParams& axle : params.axles) max = std::max(max, std::abs(axle.*key));
    return max;
  };
  warnings.add_if(largest(&AxleParams::max_steer_deg) < 2, "axle",
                  "no axle steers by 2° or more: max_steer_deg is in degrees");
  warnings.add_if(largest(&AxleParams::brake_nm) == 0, "axle", "no axle has a brake_nm");
  warnings.add_if(!params.engine && !params.motor, "kind",
                  "with no [engine] or [motor], the vehicle only rolls");
}

Wheeled::Wheeled(const Params& params, const VehicleParams& whole, bool steering_aid_always_on)
    : wheels_(build_wheels(whole.body, params.tire, params.axles)),
      steering_(build_steering(params.steering, wheels_)),
      powertrain_(build_powertrain(
          {params.engine, params.gearbox, params.motor},
          build_driveline(params.axles, params.drivetrain.center_differential, wheels_))),
      drivetrain_(params.drivetrain) {
  steering_.aid_always_on = steering_aid_always_on;
  for (const Wheel& wheel : wheels_) driven_brake_torque_ += wheel.driven ? wheel.brake_torque : 0;
}

VehicleSpec Wheeled::spec(const Params& params, const BodyParams& body) const {
  VehicleSpec spec = spec_on_wheels(body, wheels_);
  const double front_slope = trig::tan(steering_.front_lock);
  const double both_slopes = front_slope - trig::tan(steering_.rear_lock);
  spec.wheelbase = std::abs(steering_.wheelbase);
  if (std::abs(both_slopes) > 1e-3) spec.wheelbase *= std::abs(front_slope / both_slopes);
  spec.max_steer = std::abs(steering_.front_lock);
  spec.top_speed = std::min(geared_top_speed(powertrain_), body.max_speed_mps);
  spec.max_engine_rpm = powertrain_.transmission
                            ? to_rpm(powertrain_.transmission->engine.max_speed)
                            : kMotorIndicatedRpm.y;
  spec.locomotion = Locomotion::kSteeredWheels;
  spec.wheels = {.tire = params.tire,
                 .axles = params.axles,
                 .drive_torque = torque_at_wheels(params),
                 .driven_share = driven_share(params.axles),
                 .lock_by_speed = params.steering.lock_by_speed_mps};
  spec.powertrain = {params.engine, params.gearbox, params.motor};
  return spec;
}

VehicleReadout Wheeled::readout(const Params& params, const ReadoutContext& context,
                                int cylinders) {
  const auto& [body, state, telemetry] = context;
  // The pedal that slows a vehicle is the one that reverses it, and a shift cuts the power.
  const bool shifting = std::get<State>(state.kind).powertrain.shift_time_left > 0;
  const bool slowing = state.controls.throttle * telemetry.gear < 0 && telemetry.braking;
  const double load = shifting || slowing ? 0 : context.throttle();
  if (params.engine) {
    const double max_rpm = params.engine->max_rpm;
    return {four_stroke_sound(max_rpm <= kDieselRpm ? 6 : cylinders, telemetry.engine_rpm,
                              telemetry.engine_rpm / max_rpm, load)};
  }
  if (!params.motor) return {};
  double tread_speed = 0;
  for (const WheelTelemetry& wheel : telemetry.wheels) {
    tread_speed = std::max(tread_speed, std::abs(wheel.spin) * wheel.radius);
  }
  const double revs = std::min(tread_speed / params.motor->top_speed_mps, 1.5);
  return {{.type = EngineType::kElectric,
           .pitch = 1400 * revs,
           .load = load,
           .level = saturate(10 * revs) * mix(0.2, 0.5, load)}};
}

WheeledState Wheeled::state_at(double speed) const {
  return {rolling_wheels(wheels_, speed), rolling_state(powertrain_, speed)};
}

bool Wheeled::fits(const State& state) const {
  return state.wheels.size() == wheels_.size() && state.powertrain.gear >= -1 &&
         state.powertrain.gear <= top_gear(powertrain_);
}

void Wheeled::prepare_probes(State& state, const Input& controls, double speed, double dt,
                             WheelProbes& probes) const {
  state.steer = static_cast<float>(turn_steering(steering_, state.steer, controls, speed, dt));
  add_steered_probes(steering_, wheels_, state.steer, probes);
}

Pedals Wheeled::aided_pedals(State& state, const StepContext& step, double speed) const {
  Pedals pedals = read_pedals(step.controls, speed, state.powertrain);
  if (drivetrain_.auto_hold && step.controls.throttle == 0 && std::abs(speed) < kAutoHoldSpeed &&
      !step.surroundings.towed) {
    pedals.brake = 1;
  }
  if (drivetrain_.max_reverse_speed_mps && state.powertrain.gear < 0) {
    pedals.throttle *= reverse_throttle_share(speed, *drivetrain_.max_reverse_speed_mps);
  }
  return pedals;
}

void Wheeled::step(State& state, StepContext& step) const {
  WheelSolver solver(wheels_, state.wheels, step);
  const double speed = solver.ground_speed();
  const Aids& off = step.controls.aids_off;
  const bool anti_lock = drivetrain_.abs && !off.abs;
  const Pedals pedals = aided_pedals(state, step, speed);
  const StabilityIntervention stability = drivetrain_.stability_control && !off.stability_control
                                              ? control_stability(wheels_, step)
                                              : StabilityIntervention{};
  // The motor takes its part from the driven wheels' brakes, so the pedal feels the same.
  const double regen =
      regen_torque(powertrain_, pedals, pedals.brake * driven_brake_torque_, speed);
  const double driven_brake =
      regen > 0 ? std::max(0.0, pedals.brake - regen / (driven_brake_torque_ + 1e-9))
                : pedals.brake;
  solver.set_demands([&](std::size_t i) {
    const Wheel& wheel = wheels_[i];
    const double added = i == stability.wheel ? stability.brake : 0;
    const double brake = std::min((wheel.driven ? driven_brake : pedals.brake) + added, 1.0);
    return demand_on(wheel, brake, step.controls.handbrake, anti_lock || added > 0);
  });

  const Driveline& driveline = powertrain_.driveline;
  DriveDemand demand{.throttle = pedals.throttle * stability.throttle,
                     .ground_speed = speed,
                     .regen = regen * step.dt};
  if (drivetrain_.traction_control && !off.traction_control && pedals.throttle > 0) {
    demand.traction_limit = solver.traction_limit(driveline.drive, sign(state.powertrain.gear),
                                                  !driveline.locks.empty());
  }
  if (anti_lock && regen > 0) {
    const double traction =
        solver.traction_limit(driveline.drive, -sign(speed), !driveline.locks.empty());
    demand.regen = std::min(demand.regen, traction - driven_brake * driven_brake_torque_ * step.dt);
  }
  if (step.telemetry != nullptr) {
    step.telemetry->engine_rpm =
        to_rpm(indicated_engine_speed(powertrain_, state.wheels, state.powertrain));
    step.telemetry->gear = state.powertrain.gear;  // NOLINT(bugprone-signed-char-misuse)
    step.telemetry->braking = pedals.brake > 0;
  }
  Couplings couplings;
  couplings.push_back(drive(powertrain_, demand, state.wheels, step, state.powertrain));
  add_locks(driveline, step.dt, couplings);
  solver.solve(couplings, drivetrain_.reaction_torque);
  if (step.telemetry != nullptr)
    step.telemetry->steering_torque = steering_torque(steering_, wheels_, *step.telemetry, step.dt);

  const bool revving = finish_drive(powertrain_, couplings[0], state.wheels, state.powertrain);
  step.outcome.busy |=
      revving || pedals.throttle > 0 ||
      std::abs(state.steer - steering_target(steering_, step.controls, speed)) > 0.01;
}

}  // namespace switchback
