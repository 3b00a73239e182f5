// Helicopters: thrust along the mast, and a stabilizer that turns the controls into a tilt.
#pragma once

#include "common/vehicle/kinds/helicopter/helicopter_data.h"
#include "common/vehicle/kinds/kind_defaults.h"

namespace switchback {

class Helicopter : public KindOnWheels<HelicopterParams> {
 public:
  static void check(const Params& params, const VehicleParams& whole, Problems& problems);

  Helicopter(const Params& params, const VehicleParams& whole);

  VehicleSpec spec(const Params& params, const BodyParams& body) const;
  static VehicleReadout readout(const Params& params, const ReadoutContext& context);
  State state_at(double speed) const;
  void step(State& state, StepContext& step) const;

 private:
  void hold_attitude(double authority, StepContext& step) const;

  Params params_;
};

}  // namespace switchback
