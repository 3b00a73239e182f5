#include "common/vehicle/kinds/wheeled/wheeled.h"

#include <algorithm>

#include "common/core/scalar.h"
#include "common/core/trig.h"
#include "common/vehicle/parts/wheel_solver.h"
#include "common/vehicle/vehicle_params.h"

namespace switchback {
namespace {

bool is_driven(const AxleParams& axle) {
  return axle.left.driven.value_or(axle.driven) || axle.right.driven.value_or(axle.driven);
}

WheelDemand demand_on(const Wheel& wheel, double brake, bool handbrake, bool anti_lock) {
  if (!handbrake) return {.brake = brake * wheel.brake_torque, .anti_lock = anti_lock};
  return {.brake = brake * wheel.brake_torque + wheel.handbrake_torque,
          .anti_lock = anti_lock && wheel.handbrake_torque == 0,
          .grip = {wheel.handbrake_grip, wheel.handbrake_grip}};
}

}  // namespace

void Wheeled::check(const Params& params, const VehicleParams& whole, Problems& problems) {
  check_tire(params.tire, problems);
  check_curve(params.steering.lock_by_speed_mps, "steering.lock_by_speed_mps", problems);
  check_power(params.engine, params.gearbox, params.motor, problems);
  check_axles(whole.body, params.tire, params.axles, problems);
  if ((params.engine || params.motor) && std::ranges::none_of(params.axles, is_driven)) {
    problems.push_back(
        {params.engine ? "engine" : "motor", "drives no wheel: set driven = true on an axle"});
  }
}

void Wheeled::doubt(const Params& params, const VehicleParams& whole, Problems& doubts) {
  doubt_axles(whole.body, params.tire, params.axles, doubts);
  if (params.engine) doubt_engine(whole.body, *params.engine, doubts);
  const auto largest = [&](double AxleParams::* key) {
    double most = 0;
    for (const AxleParams& axle : params.axles) most = std::max(most, std::abs(axle.*key));
    return most;
  };
  if (largest(&AxleParams::max_steer_deg) < 2) {
    doubts.push_back({"axle", "no axle steers by 2° or more: max_steer_deg is in degrees"});
  }
  if (largest(&AxleParams::brake_nm) == 0) doubts.push_back({"axle", "no axle has a brake_nm"});
  if (!params.engine && !params.motor) {
    doubts.push_back({"kind", "with no [engine] or [motor], the vehicle only rolls"});
  }
}

Wheeled::Wheeled(const Params& params, const VehicleParams& whole)
    : wheels_(build_wheels(whole.body, params.tire, params.axles)),
      steering_(build_steering(params.steering, wheels_)),
      powertrain_(build_powertrain(
          params.engine, params.gearbox, params.motor,
          build_driveline(params.axles, params.drivetrain.center_differential, wheels_))),
      drivetrain_(params.drivetrain) {}

Outline Wheeled::outline(const BodyParams& body) const {
  Outline outline = outline_on_wheels(body, wheels_);
  const double front_slope = trig::tan(steering_.front_lock);
  const double both_slopes = front_slope - trig::tan(steering_.rear_lock);
  outline.wheelbase = std::abs(steering_.wheelbase);
  if (std::abs(both_slopes) > 1e-3) outline.wheelbase *= std::abs(front_slope / both_slopes);
  outline.max_steer = std::abs(steering_.front_lock);
  outline.top_speed = std::min(geared_top_speed(powertrain_), body.max_speed_mps);
  outline.max_engine_rpm = powertrain_.transmission
                               ? to_rpm(powertrain_.transmission->engine.max_speed)
                               : kMotorShownRpm.y;
  return outline;
}

WheeledState Wheeled::state_at(double speed) const {
  return {rolling_wheels(wheels_, speed), rolling_state(powertrain_, speed)};
}

bool Wheeled::fits(const State& state) const {
  return state.wheels.size() == wheels_.size() && state.powertrain.gear >= -1 &&
         state.powertrain.gear <= top_gear(powertrain_);
}

void Wheeled::aim(State& state, const Input& controls, double speed, double dt,
                  Probes& probes) const {
  const double target = steering_target(steering_, controls.steer, speed);
  state.steer = static_cast<float>(turn_steering(steering_, state.steer, target, dt));
  aim_wheels(steering_, wheels_, state.steer, probes);
}

void Wheeled::step(State& state, StepContext& step) const {
  WheelSolver solver(wheels_, state.wheels, step);
  const double speed = solver.ground_speed();
  const Pedals pedals = read_pedals(step.controls, speed, state.powertrain);
  for (const Wheel& wheel : wheels_) {
    solver.demand(demand_on(wheel, pedals.brake, step.controls.handbrake, drivetrain_.abs));
  }

  const Driveline& driveline = powertrain_.driveline;
  DriveDemand demand{pedals.throttle, speed};
  if (drivetrain_.traction_control && pedals.throttle > 0) {
    demand.traction_limit = solver.traction_limit(driveline.drive, sign(state.powertrain.gear),
                                                  !driveline.locks.empty());
  }
  if (step.telemetry != nullptr) {
    step.telemetry->engine_rpm =
        to_rpm(shown_engine_speed(powertrain_, state.wheels, state.powertrain));
    step.telemetry->gear = state.powertrain.gear;  // NOLINT(bugprone-signed-char-misuse)
    step.telemetry->braking = pedals.brake > 0;
  }
  Couplings couplings;
  couplings.push_back(drive(powertrain_, demand, state.wheels, step, state.powertrain));
  add_locks(driveline, step.dt, couplings);
  solver.solve(couplings, drivetrain_.reaction_torque);

  const bool revving = finish_drive(powertrain_, couplings[0], state.wheels, state.powertrain);
  const double target = steering_target(steering_, step.controls.steer, speed);
  step.outcome.busy |= revving || pedals.throttle > 0 || std::abs(state.steer - target) > 0.01;
}

}  // namespace switchback
