// Hovercraft: a frictionless cushion over land and water, moved by fans.
#pragma once

#include <vector>

#include "common/vehicle/kinds/hovercraft/hovercraft_data.h"
#include "common/vehicle/kinds/kind_defaults.h"
#include "common/vehicle/parts/wheel.h"

namespace switchback {

class Hovercraft : public KindDefaults<HovercraftParams> {
 public:
  static void check(const Params& params, const VehicleParams& whole, Problems& problems);

  Hovercraft(const Params& params, const VehicleParams& whole);

  Outline outline(const Params& params, const BodyParams& body) const;
  static VehicleReadout readout(const Params& params, const ReadoutContext& context);
  State state_at(double speed) const;
  bool fits(const State& state) const;
  void aim(State& state, const Input& controls, double speed, double dt, Probes& probes) const;
  void step(State& state, StepContext& step) const;

 private:
  std::vector<Wheel> supports_;
  Params params_;
};

}  // namespace switchback
