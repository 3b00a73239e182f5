#include "common/ai/driving/pedals.h"

#include <algorithm>

#include "common/vehicle/readout.h"

namespace switchback {
namespace {

constexpr double kSlipSpeed = 4;  // m/s; below it, slip is judged as if at this speed
constexpr double kLocked = 1.7;   // times the slip at which a tire grips best

// The acceleration in the present gear with the throttle shut, and wide open.
struct AccelerationRange {
  double shut = 0;
  double open = 1;

  double throttle_for(double acceleration) const { return (acceleration - shut) / (open - shut); }
};

AccelerationRange acceleration_range(const Situation& now, const PowertrainState& state) {
  const PowertrainSpec& params = now.spec.powertrain;
  const double per_torque =
      1 / (now.handling.driven_radius * now.world.params(now.own.model).body.mass_kg);
  if (params.motor) {
    const MotorParams& motor = *params.motor;
    const double share = value_at(motor.power_curve, std::abs(now.speed) / motor.top_speed_mps);
    return {0, std::max(share * motor.torque_nm * per_torque, 0.1)};
  }
  if (!params.engine || !params.gearbox) return {};
  const EngineParams& engine = *params.engine;
  const std::vector<double>& ratios = params.gearbox->ratios;
  const double ratio = ratios[std::clamp<std::ptrdiff_t>(state.gear, 1, std::ssize(ratios)) - 1] *
                       params.gearbox->final_drive;
  const double rpm = to_rpm(state.engine_speed);
  const double torque = value_at(engine.torque_rpm_nm, rpm);
  const double revs = saturate((rpm - engine.idle_rpm) / (engine.max_rpm - engine.idle_rpm));
  return {-engine.braking_nm.value_or(0.2 * torque) * revs * ratio * per_torque,
          std::max(torque * params.gearbox->efficiency * ratio * per_torque, 0.1)};
}

// In units of the slip at which a tire grips best.
struct Slips {
  double spin = 0;  // the mean of the driven wheels
  double lock = 0;  // of the worst axle, since one wheel that lifts in a turn locks at a touch
};

Slips slips_of(const Situation& now, const WheelStates& wheels, double direction) {
  Slips slips;
  double driven = 0;
  const double scale = std::max(std::abs(now.speed), kSlipSpeed) * now.handling.peak_slip_ratio;
  const auto slip_of = [&](std::size_t i) {
    const HandlingEstimate::WheelInfo& wheel = now.handling.wheels[i];
    const double ground = now.speed - now.own.body.angular_velocity.z * wheel.at.y;
    return direction * (wheels[i].spin * wheel.radius - ground) / scale;
  };
  const auto lock_of = [&](std::size_t i) { return std::min(-slip_of(i), kLocked); };
  for (std::size_t i = 0; i < wheels.size(); ++i) {
    const HandlingEstimate::WheelInfo& wheel = now.handling.wheels[i];
    slips.lock = std::max(slips.lock, (lock_of(i) + lock_of(wheel.other)) / 2);
    slips.spin += wheel.driven ? slip_of(i) : 0;
    driven += wheel.driven ? 1 : 0;
  }
  slips.spin /= std::max(driven, 1.0);
  return slips;
}

}  // namespace

double slide_angle(const Situation& now) {
  const double sideways =
      cross(now.forward, now.velocity) + now.own.body.angular_velocity.z * now.handling.pivot_x;
  return std::atan2(sideways, std::max(std::abs(now.speed), kSlipSpeed));
}

Input pedals_for(const Situation& now, double speed) {
  const WheelStates* wheels = wheel_states(now.own);
  const PowertrainState* powertrain = powertrain_state(now.own);
  if (wheels == nullptr || powertrain == nullptr) return {};
  const HandlingEstimate& handling = now.handling;
  const double friction = now.ground.friction;
  const double direction = sign(speed);
  const double way = direction * now.speed;
  if (way < -0.4 || (speed == 0 && way < 1))
    return {.brake = to_pedal(handling.braking(friction) / handling.full_brake)};

  // What the tires must add to gravity, drag and rolling.
  const double climb = direction * rotate(now.own.body.orientation, kForward).z;
  const double rolling = handling.rolling_resistance + now.ground.rolling_resistance;
  const double shortfall = std::abs(speed) - way;
  const double wanted = (shortfall > 0 ? 1.5 : 1) * shortfall / kPedalTime +
                        handling.drag * square(way) + kGravity * (climb + rolling);

  // A turn takes its share of the grip first, and a tail that is sliding takes more.
  const bool leans = now.spec.locomotion == Locomotion::kLeaningWheels;
  const double side_grip = leans ? now.cornering : kGravity * handling.side_grip * friction;
  const double turn = saturate(std::abs(now.lateral_acceleration()) / std::max(side_grip, 0.01));
  const double slide = std::abs(slide_angle(now)) / std::max(handling.peak_slip_angle, 0.12);
  const double stability = way < kSlipSpeed ? 1 : saturate(2.2 - 2.2 * slide);
  const Slips slips = slips_of(now, *wheels, direction);
  const double most = handling.traction(friction) * std::sqrt(1.1 - square(turn)) * stability *
                      std::clamp(1.6 - slips.spin, way < kSlipSpeed ? 0.6 : 0.0, 1.0);
  const double least = -handling.braking(friction) *
                       std::max(1 - square(turn), leans ? 0.3 : 0.45) * std::max(stability, 0.3) *
                       std::clamp(kLocked - slips.lock, 0.2, 1.0);
  const double acceleration = std::clamp(wanted, least, most);

  const AccelerationRange range = acceleration_range(now, *powertrain);
  double throttle = range.throttle_for(acceleration);
  // Something that it has not reckoned with holds it, such as a curb or tires that scrub.
  if (way < std::min(0.3, shortfall) && slips.spin < 0.5) {
    throttle =
        std::max(throttle, direction * now.own.controls.throttle + std::max(now.dt, 1.0 / 64));
  }
  return {.throttle = static_cast<float>(direction * saturate(throttle)),
          .brake = to_pedal((range.shut - acceleration) / handling.full_brake)};
}

int wanted_shift(const Situation& now) {
  const PowertrainSpec& params = now.spec.powertrain;
  if (!params.engine || !params.gearbox || params.gearbox->automatic) return 0;
  const PowertrainState* state = powertrain_state(now.own);
  if (state == nullptr || state->shift_time_left > 0) return 0;
  const GearboxParams& gearbox = *params.gearbox;
  const int gear = state->gear;  // NOLINT(bugprone-signed-char-misuse): a number
  const auto revs_in = [&](int number) {
    return to_rpm(now.speed / now.handling.driven_radius) * gearbox.ratios[number - 1] *
           gearbox.final_drive / params.engine->max_rpm;
  };
  if (gear == 0 || (gear > 0 && gear < std::ssize(gearbox.ratios) && revs_in(gear) > 0.9)) return 1;
  return gear > 1 && revs_in(gear - 1) < 0.7 ? -1 : 0;
}

}  // namespace switchback
