// What a kind of vehicle publishes about one state, for sound, effects and AI drivers.
#pragma once

#include <cmath>
#include <cstdint>

#include "common/vehicle/telemetry.h"
#include "common/vehicle/vehicle_params.h"
#include "common/vehicle/vehicle_state.h"

namespace switchback {

enum class EngineType : std::uint8_t { kCombustion, kMarine, kElectric, kRotor, kFans };

struct EngineSound {
  EngineType type = EngineType::kCombustion;
  int cylinders = 1;  // or blades: the pulses before the pattern repeats
  double pitch = 0;   // Hz, of firings or of passing blades
  double lag = 0.03;  // seconds in which the pitch and the load follow
  double load = 0;    // 0 to 1
  double level = 0;   // 0 to 1
};

struct VehicleReadout {
  EngineSound engine;
  double downwash = 0;  // its strength at the ground, from 0 to 1, before height weakens it
};

// `telemetry` is that of `state`.
VehicleReadout readout_of(const VehicleParams& params, const VehicleState& state,
                          const Telemetry& telemetry);

// Each is null for a kind that has no such part.
const WheelStates* wheel_states(const VehicleState& state);
const PowertrainState* powertrain_state(const VehicleState& state);

// The rest is for the kinds themselves.

struct ReadoutContext {
  const BodyParams& body;
  const VehicleState& state;
  const Telemetry& telemetry;

  double throttle() const { return std::abs(state.controls.throttle); }
};

// `revs` is the share of its greatest speed that it turns at.
EngineSound four_stroke_sound(int cylinders, double rpm, double revs, double load);
// For an engine whose speed is not simulated, and follows its load and the vehicle's share of
// full speed.
EngineSound governed_sound(int cylinders, double idle_rpm, double max_rpm, double speed_share,
                           double load);

}  // namespace switchback
