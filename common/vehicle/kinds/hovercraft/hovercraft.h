// Hovercraft: a frictionless cushion over land and water, moved by fans.
#pragma once

#include "common/vehicle/kinds/hovercraft/hovercraft_data.h"
#include "common/vehicle/kinds/kind_defaults.h"

namespace switchback {

class Hovercraft : public KindOnWheels<HovercraftParams> {
 public:
  static void check(const Params& params, const VehicleParams& whole, Problems& problems);

  Hovercraft(const Params& params, const VehicleParams& whole);

  VehicleSpec spec(const Params& params, const BodyParams& body) const;
  static VehicleReadout readout(const Params& params, const ReadoutContext& context);
  State state_at(double speed) const;
  void step(State& state, StepContext& step) const;

 private:
  Params params_;
};

}  // namespace switchback
