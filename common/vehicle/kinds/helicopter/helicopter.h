// Helicopters: thrust along the mast, and a stabilizer that turns the controls into a tilt.
#pragma once

#include <vector>

#include "common/vehicle/kinds/helicopter/helicopter_data.h"
#include "common/vehicle/kinds/kind_defaults.h"
#include "common/vehicle/parts/wheel.h"

namespace switchback {

class Helicopter : public KindDefaults<HelicopterParams> {
 public:
  static void check(const Params& params, const VehicleParams& whole, Problems& problems);

  Helicopter(const Params& params, const VehicleParams& whole);

  Outline outline(const Params& params, const BodyParams& body) const;
  static VehicleReadout readout(const Params& params, const ReadoutContext& context);
  State state_at(double speed) const;
  bool fits(const State& state) const;
  void aim(State& state, const Input& controls, double speed, double dt, Probes& probes) const;
  void step(State& state, StepContext& step) const;

 private:
  void hold_attitude(double authority, StepContext& step) const;

  std::vector<Wheel> skids_;
  Params params_;
};

}  // namespace switchback
