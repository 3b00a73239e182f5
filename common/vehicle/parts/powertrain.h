// From the pedals to the drive shaft: an engine with its clutch and gearbox, or a simple motor.
#pragma once

#include <optional>

#include "common/vehicle/input.h"
#include "common/vehicle/parts/coupling.h"
#include "common/vehicle/parts/differential.h"
#include "common/vehicle/parts/engine.h"
#include "common/vehicle/parts/gearbox.h"
#include "common/vehicle/step_context.h"
#include "common/vehicle/vehicle_spec.h"

namespace switchback {

// A motor has no revs of its own: these are shown at rest and at top speed.
inline constexpr Vec2 kMotorIndicatedRpm{1000, 7000};

struct Transmission {
  Engine engine;
  Gearbox gearbox;
};

// With neither source of power, the vehicle only rolls.
struct Powertrain {
  std::optional<Transmission> transmission;
  std::optional<MotorParams> motor;
  Driveline driveline;
};

Powertrain build_powertrain(const PowertrainSpec& spec, Driveline driveline);

PowertrainState rolling_state(const Powertrain& powertrain, double speed);
int top_gear(const Powertrain& powertrain);
// As the gearing allows, in m/s.
double geared_top_speed(const Powertrain& powertrain);

struct Pedals {
  double throttle = 0;  // 0 to 1
  double brake = 0;
};

// Throttle against the direction of travel brakes, and once nearly stopped changes direction.
Pedals read_pedals(const Input& controls, double ground_speed, PowertrainState& state);

// It fades over the last fifth of the way to the limit.
inline double reverse_throttle_share(double ground_speed, double max_speed) {
  return saturate(5 * (1 + ground_speed / max_speed));
}

struct DriveDemand {
  double throttle = 0;
  double ground_speed = 0;
  // The most angular impulse that the drive shaft may pass in this tick, for traction control.
  std::optional<double> traction_limit;
  double regen = 0;  // the angular impulse with which a motor brakes
};

// The torque with which a motor would brake, in N·m at the wheels.
double regen_torque(const Powertrain& powertrain, const Pedals& pedals, double pedal_torque,
                    double ground_speed);

// Shifts, and returns how the source of power pulls on the drive shaft in this tick.
Coupling drive(const Powertrain& powertrain, const DriveDemand& demand, const WheelStates& wheels,
               const StepContext& step, PowertrainState& state);

// Takes the solved coupling's impulse from the engine. Returns whether the engine is off idle.
bool finish_drive(const Powertrain& powertrain, const Coupling& clutch, const WheelStates& wheels,
                  PowertrainState& state);

// In rad/s, as the torque curve and the rev counter see it.
double indicated_engine_speed(const Powertrain& powertrain, const WheelStates& wheels,
                              const PowertrainState& state);

}  // namespace switchback
