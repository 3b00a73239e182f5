#include "common/vehicle/readout.h"

#include <variant>

#include "common/core/scalar.h"
#include "common/vehicle/kinds/kinds.h"

namespace switchback {

VehicleReadout readout_of(const VehicleParams& params, const VehicleState& state,
                          const Telemetry& telemetry) {
  const ReadoutContext context{params.body, state, telemetry};
  return std::visit(
      [&]<class Params>(const Params& own) { return Params::Kind::readout(own, context); },
      params.kind);
}

const WheelStates* wheel_states(const VehicleState& state) {
  const auto find = [](const auto& own) -> const WheelStates* {
    if constexpr (requires { own.wheels; }) return &own.wheels;
    return nullptr;
  };
  return std::visit(find, state.kind);
}

const PowertrainState* powertrain_state(const VehicleState& state) {
  const auto find = [](const auto& own) -> const PowertrainState* {
    if constexpr (requires { own.powertrain; }) return &own.powertrain;
    return nullptr;
  };
  return std::visit(find, state.kind);
}

EngineSound four_stroke_sound(int cylinders, double rpm, double revs, double load) {
  // Each cylinder fires once in two turns.
  return {.cylinders = cylinders,
          .pitch = rpm / 120 * cylinders,
          .load = load,
          .level = 0.3 + 0.35 * saturate(revs) + 0.35 * load};
}

EngineSound governed_sound(int cylinders, double idle_rpm, double max_rpm, double speed_share,
                           double load) {
  const double revs = 0.55 * load + 0.45 * saturate(speed_share);
  EngineSound engine = four_stroke_sound(cylinders, mix(idle_rpm, max_rpm, revs), revs, load);
  engine.lag = 0.35;
  return engine;
}

}  // namespace switchback
