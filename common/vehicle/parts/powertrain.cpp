#include "common/vehicle/parts/powertrain.h"

#include <utility>

#include "common/core/scalar.h"

namespace switchback {
namespace {

constexpr double kReversingSpeed = 0.5;  // m/s below which the direction can change
// When the wheels turn the engine, the clutch slips sooner, so a downshift does not lock them.
constexpr double kOverrunShare = 0.3;
// The speed ratio from which a torque converter multiplies no more.
constexpr double kCouplingPoint = 0.85;

void shift(const Transmission& parts, const Driveline& driveline, const DriveDemand& demand,
           const StepContext& step, PowertrainState& state) {
  const Gearbox& gearbox = parts.gearbox;
  if (gearbox.automatic) {
    if (state.gear == 0) state.gear = 1;
    const double uphill = step.body.mass * step.surroundings.environment.gravity * step.world_up.x;
    const ShiftInputs inputs{demand.ground_speed / driveline.wheel_radius, demand.throttle,
                             uphill * driveline.wheel_radius};
    if (step.outcome.on_ground) shift_automatically(gearbox, parts.engine, inputs, state);
    return;
  }
  const int up = step.controls.shift_up != step.last_controls.shift_up ? 1 : 0;
  const int down = step.controls.shift_down != step.last_controls.shift_down ? 1 : 0;
  if (up != down)
    shift_to(gearbox, std::clamp(state.gear + up - down, 0, gearbox.top_gear()), state);
}

// The pump takes torque by the square of its speed, and holds the engine at the stall speed under
// full throttle. Past the coupling point that torque falls with the slip, as a damper's does.
Coupling drive_by_converter(const Powertrain& powertrain, const Transmission& parts,
                            const DriveDemand& demand, const WheelStates& wheels,
                            const StepContext& step, const PowertrainState& state, double engaged) {
  const auto& [engine, gearbox] = parts;
  const TorqueConverterParams& converter = gearbox.converter.value();
  const double stall_speed = from_rpm(converter.stall_rpm);
  const double turbine_speed =
      gearbox.ratio(state.gear) * shaft_speed(powertrain.driveline.drive, wheels);
  const double speed = std::max({static_cast<double>(state.engine_speed), turbine_speed, 1.0});
  const double ratio =
      gearbox.ratio(state.gear) *
      mix(converter.stall_torque_ratio, 1, saturate(turbine_speed / (kCouplingPoint * speed)));
  const double pump =
      std::max(engine_torque(engine, stall_speed, 1), 1e-3) * square(speed / stall_speed) * step.dt;
  const double torque = engine_torque(engine, indicated_engine_speed(powertrain, wheels, state),
                                      demand.throttle * engaged);
  double free_speed =
      std::max(state.engine_speed + torque * step.dt / engine.inertia, engine.idle_speed);
  // It takes nothing that the engine needs to idle, so nothing creeps.
  double limit = std::min(pump * engaged, (free_speed - engine.idle_speed) * engine.inertia);
  if (demand.traction_limit && *demand.traction_limit < limit * std::abs(ratio)) {
    limit = *demand.traction_limit / std::abs(ratio);
    free_speed = std::min(free_speed, state.engine_speed + limit / engine.inertia);
  }
  return {.shaft = &powertrain.driveline.drive,
          .ratio = ratio,
          .target = free_speed,
          .compliance = 1 / engine.inertia + (1 - kCouplingPoint) * speed / pump,
          .min = -pump * engaged,
          .max = limit};
}

Coupling drive_by_engine(const Powertrain& powertrain, const Transmission& parts,
                         const DriveDemand& demand, const WheelStates& wheels,
                         const StepContext& step, PowertrainState& state) {
  const auto& [engine, gearbox] = parts;
  shift(parts, powertrain.driveline, demand, step, state);
  const double engaged = advance_shift(state, step.dt);
  const double ratio = gearbox.ratio(state.gear);
  if (gearbox.converter && state.gear != 0 && state.gear < gearbox.converter->lockup_gear) {
    return drive_by_converter(powertrain, parts, demand, wheels, step, state, engaged);
  }
  const double input_speed = ratio * shaft_speed(powertrain.driveline.drive, wheels);

  // The clutch closes with speed, as a centrifugal one does: no creep at idle, and no stall.
  const double closed =
      saturate((std::max<double>(state.engine_speed, input_speed) - engine.idle_speed) /
               (gearbox.launch_speed - engine.idle_speed));
  const double capacity =
      ratio == 0 ? 0 : gearbox.clutch_torque * closed * engaged * (1 - step.controls.clutch);

  const double torque = engine_torque(engine, indicated_engine_speed(powertrain, wheels, state),
                                      demand.throttle * engaged);
  const double compliance = 1 / engine.inertia;
  double free_speed = state.engine_speed + torque * step.dt * compliance;
  double limit = capacity * step.dt;
  if (demand.traction_limit && capacity > 0) {
    limit = std::min(limit, *demand.traction_limit / std::abs(ratio));
    // Cut the engine too, or it would race against the slipping clutch.
    const double allowed = std::max(gearbox.launch_speed, 1.03 * input_speed) + limit * compliance;
    free_speed = std::min(free_speed, std::max<double>(allowed, state.engine_speed));
  }
  free_speed = std::max(free_speed, engine.idle_speed);
  const double overrun = std::max(kOverrunShare * capacity, std::min(capacity, 2 * engine.braking));
  return {.shaft = &powertrain.driveline.drive,
          .ratio = ratio,
          .target = free_speed,
          .compliance = compliance,
          .min = -overrun * step.dt,
          .max = std::min(limit, (free_speed - engine.idle_speed) * engine.inertia)};
}

Coupling drive_by_motor(const MotorParams& motor, const Driveline& driveline,
                        const DriveDemand& demand, const StepContext& step,
                        const PowertrainState& state) {
  if (demand.regen > 0)
    return {.shaft = &driveline.drive, .ratio = sign(demand.ground_speed), .min = -demand.regen};
  const double direction = sign(state.gear);
  const double top_speed = motor.top_speed_mps * (direction < 0 ? motor.reverse_share : 1);
  const double power = value_at(motor.power_curve, direction * demand.ground_speed / top_speed);
  const double limit = demand.throttle * power * motor.torque_nm * step.dt;
  return {.shaft = &driveline.drive,
          .ratio = direction,
          .target = top_speed / driveline.wheel_radius,
          .max = std::min(limit, demand.traction_limit.value_or(limit))};
}

}  // namespace

Powertrain build_powertrain(const PowertrainSpec& spec, Driveline driveline) {
  const auto& [engine, gearbox, motor] = spec;
  Powertrain powertrain{.motor = motor, .driveline = std::move(driveline)};
  if (engine && gearbox) {
    const Engine built = build_engine(*engine, gearbox->efficiency);
    powertrain.transmission = Transmission{built, build_gearbox(*gearbox, built)};
  }
  return powertrain;
}

PowertrainState rolling_state(const Powertrain& powertrain, double speed) {
  if (!powertrain.transmission) return {.gear = static_cast<std::int8_t>(sign(speed))};
  const auto& [engine, gearbox] = *powertrain.transmission;
  const double rolling_speed = speed / powertrain.driveline.wheel_radius;
  const int gear = gear_for_speed(gearbox, rolling_speed);
  const double engine_speed =
      std::clamp(rolling_speed * gearbox.ratio(gear), engine.idle_speed, engine.max_speed);
  return {.engine_speed = static_cast<float>(engine_speed), .gear = static_cast<std::int8_t>(gear)};
}

int top_gear(const Powertrain& powertrain) {
  return powertrain.transmission ? powertrain.transmission->gearbox.top_gear() : 1;
}

double geared_top_speed(const Powertrain& powertrain) {
  if (!powertrain.transmission) return powertrain.motor ? powertrain.motor->top_speed_mps : 0;
  const auto& [engine, gearbox] = *powertrain.transmission;
  return engine.max_speed / gearbox.gears.back().ratio * powertrain.driveline.wheel_radius;
}

Pedals read_pedals(const Input& controls, double ground_speed, PowertrainState& state) {
  const double pressed = std::abs(controls.throttle);
  const double wanted = sign(controls.throttle);
  if (pressed > 0 && wanted != sign(state.gear)) {
    if (ground_speed * wanted < -kReversingSpeed) {
      return {0, std::max<double>(controls.brake, pressed)};
    }
    state.gear = static_cast<std::int8_t>(wanted);
    state.shift_time_left = 0;
  }
  return {pressed, controls.brake};
}

double regen_torque(const Powertrain& powertrain, const Pedals& pedals, double pedal_torque,
                    double ground_speed) {
  const std::optional<MotorParams>& motor = powertrain.motor;
  if (!motor || motor->regen_torque_nm == 0 || pedals.throttle > 0) return 0;
  // It fades at a crawl, and leaves the brakes to hold.
  const double limit = motor->regen_torque_nm * saturate(std::abs(ground_speed) - kReversingSpeed) *
                       value_at(motor->power_curve, std::abs(ground_speed) / motor->top_speed_mps);
  return std::clamp(pedal_torque, motor->coast_regen_share * limit, limit);
}

Coupling drive(const Powertrain& powertrain, const DriveDemand& demand, const WheelStates& wheels,
               const StepContext& step, PowertrainState& state) {
  if (powertrain.transmission) {
    return drive_by_engine(powertrain, *powertrain.transmission, demand, wheels, step, state);
  }
  if (powertrain.motor) {
    return drive_by_motor(*powertrain.motor, powertrain.driveline, demand, step, state);
  }
  return {.shaft = &powertrain.driveline.drive};
}

bool finish_drive(const Powertrain& powertrain, const Coupling& clutch, const WheelStates& wheels,
                  PowertrainState& state) {
  if (!powertrain.transmission) return false;
  const Engine& engine = powertrain.transmission->engine;
  double speed = std::max(engine.idle_speed, clutch.target - clutch.impulse / engine.inertia);
  // Only the wheels can take the engine past its limiter.
  if (speed > engine.max_speed) {
    const double forced = clutch.ratio * shaft_speed(*clutch.shaft, wheels);
    speed = std::min({speed, std::max(engine.max_speed, forced), kMaxShaftSpeed});
  }
  state.engine_speed = static_cast<float>(speed);
  return speed > engine.idle_speed + 0.01 * engine.max_speed || state.shift_time_left > 0;
}

double indicated_engine_speed(const Powertrain& powertrain, const WheelStates& wheels,
                              const PowertrainState& state) {
  const Driveline& driveline = powertrain.driveline;
  if (powertrain.motor) {
    const double speed = std::abs(shaft_speed(driveline.drive, wheels)) * driveline.wheel_radius;
    return from_rpm(mix(kMotorIndicatedRpm.x, kMotorIndicatedRpm.y,
                        saturate(speed / powertrain.motor->top_speed_mps)));
  }
  if (!powertrain.transmission ||
      powertrain.transmission->engine.feedback == SpeedFeedback::kMean) {
    return state.engine_speed;
  }
  const double lead =
      fastest_driven(driveline.drive, wheels) - shaft_speed(driveline.drive, wheels);
  return state.engine_speed +
         std::max(0.0, lead * powertrain.transmission->gearbox.ratio(state.gear));
}

}  // namespace switchback
