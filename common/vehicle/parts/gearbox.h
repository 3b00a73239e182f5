// The gearbox: which gear to be in, and when the clutch is open for a shift.
#pragma once

#include <optional>
#include <vector>

#include "common/vehicle/parts/engine.h"
#include "common/vehicle/parts/part_states.h"
#include "common/vehicle/parts/powertrain_params.h"

namespace switchback {

struct Gear {
  double ratio = 0;  // with the final drive
  // The engine speeds at which an automatic leaves this gear, at light and at full throttle.
  double early_shift = 0;
  double late_shift = 0;
};

struct Gearbox {
  std::vector<Gear> gears;
  double reverse_ratio = 0;  // negative
  double shift_time = 0;
  double clutch_torque = 0;
  double launch_speed = 0;  // the engine speed at which the clutch has fully closed
  bool automatic = true;
  std::optional<TorqueConverterParams> converter;

  int top_gear() const { return static_cast<int>(gears.size()); }
  const Gear& gear(int number) const { return gears[static_cast<std::size_t>(number - 1)]; }
  double ratio(int number) const {
    if (number <= 0) return number < 0 ? reverse_ratio : 0;
    return gear(number).ratio;
  }
};

Gearbox build_gearbox(const GearboxParams& params, const Engine& engine);

// An automatic shifts on the speed of the ground, not of the wheels, so wheelspin cannot upset it.
struct ShiftInputs {
  double rolling_speed = 0;  // rad/s at which the driven wheels would roll freely
  double throttle = 0;
  double grade_torque = 0;  // at the wheels, to hold the vehicle on the slope
};

void shift_automatically(const Gearbox& gearbox, const Engine& engine, const ShiftInputs& inputs,
                         PowertrainState& state);
void shift_to(const Gearbox& gearbox, int gear, PowertrainState& state);
// The gear that an automatic would be in at half throttle.
int gear_for_speed(const Gearbox& gearbox, double rolling_speed);

// Runs the shift timer, and returns the share of this tick for which the gear is engaged.
double advance_shift(PowertrainState& state, double dt);

}  // namespace switchback
