#include "common/vehicle/parts/gearbox.h"

#include "common/core/assert.h"
#include "common/core/scalar.h"

namespace switchback {
namespace {

constexpr double kShiftPause = 0.6;  // s after a shift in which an automatic makes no other
// Of the limiter, leaving room for the tires' slip.
constexpr double kLatestShift = 0.93;
// A lower gear is taken only this far below the speed at which it would be left again.
constexpr double kDownshiftGap = 0.75;
constexpr double kCoastingThrottle = 0.05;

// The engine speed past which the next gear, of `step` times this one's ratio, pulls harder.
double best_shift_speed(const Engine& engine, double step) {
  constexpr int kTries = 50;
  for (int i = kTries * 6 / 10; i < kTries; ++i) {
    const double speed = kLatestShift * engine.max_speed * i / kTries;
    if (step * value_at(engine.torque, speed * step) > value_at(engine.torque, speed)) return speed;
  }
  return kLatestShift * engine.max_speed;
}

double shift_point(const Gear& gear, double throttle) {
  return mix(gear.early_shift, gear.late_shift, throttle * throttle);
}

}  // namespace

Gearbox build_gearbox(const GearboxParams& params, const Engine& engine) {
  const double default_launch = mix(engine.idle_speed, engine.max_speed, 0.2);
  Gearbox gearbox{
      .reverse_ratio = -params.reverse_ratio.value_or(params.ratios.front()) * params.final_drive,
      .shift_time = params.shift_time_s,
      .clutch_torque = params.clutch_nm.value_or(1.5 * engine.peak_torque),
      .launch_speed = params.launch_rpm ? from_rpm(*params.launch_rpm) : default_launch,
      .automatic = params.automatic,
      .converter = params.torque_converter};
  for (std::size_t i = 0; i < params.ratios.size(); ++i) {
    const double step = i + 1 < params.ratios.size() ? params.ratios[i + 1] / params.ratios[i] : 1;
    const double late = best_shift_speed(engine, step);
    const double early = std::min(late, 1.2 * gearbox.launch_speed / step);
    gearbox.gears.push_back({params.ratios[i] * params.final_drive, early, late});
  }
  return gearbox;
}

void shift_automatically(const Gearbox& gearbox, const Engine& engine, const ShiftInputs& inputs,
                         PowertrainState& state) {
  const int now = state.gear;  // NOLINT(bugprone-signed-char-misuse): a number, not a character
  if (now < 1 || state.shift_time_left > 0) return;
  const auto speed_in = [&](int gear) { return inputs.rolling_speed * gearbox.ratio(gear); };

  // Off the throttle it keeps its gear, and so its engine braking.
  const double eagerness = inputs.throttle < kCoastingThrottle ? 1 : inputs.throttle;
  if (now < gearbox.top_gear() && speed_in(now) > shift_point(gearbox.gear(now), eagerness)) {
    const double next_pull = value_at(engine.torque, speed_in(now + 1)) * gearbox.ratio(now + 1);
    if (next_pull > 1.25 * inputs.grade_torque) shift_to(gearbox, now + 1, state);
    return;
  }
  int lower = now;
  while (lower > 1 && speed_in(lower - 1) <
                          kDownshiftGap * shift_point(gearbox.gear(lower - 1), inputs.throttle)) {
    --lower;
  }
  shift_to(gearbox, lower, state);
}

void shift_to(const Gearbox& gearbox, int gear, PowertrainState& state) {
  SB_ASSERT(gear >= -1 && gear <= gearbox.top_gear());
  if (gear == state.gear) return;
  state.gear = static_cast<std::int8_t>(gear);
  state.shift_time_left = static_cast<float>(gearbox.shift_time + kShiftPause);
}

int gear_for_speed(const Gearbox& gearbox, double rolling_speed) {
  if (rolling_speed < 0) return -1;
  int gear = 1;
  while (gear < gearbox.top_gear() &&
         rolling_speed * gearbox.ratio(gear) > shift_point(gearbox.gear(gear), 0.5)) {
    ++gear;
  }
  return gear;
}

double advance_shift(PowertrainState& state, double dt) {
  if (state.shift_time_left == 0) return 1;
  const double open_time = state.shift_time_left - kShiftPause;
  state.shift_time_left = static_cast<float>(std::max(0.0, state.shift_time_left - dt));
  return saturate(1 - open_time / dt);
}

}  // namespace switchback
