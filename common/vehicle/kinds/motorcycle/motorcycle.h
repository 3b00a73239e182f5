// Motorcycles: a wheeled vehicle on two wheels, with a rider who keeps it at the right lean.
#pragma once

#include "common/vehicle/kinds/kind_defaults.h"
#include "common/vehicle/kinds/motorcycle/motorcycle_data.h"
#include "common/vehicle/kinds/wheeled/wheeled.h"

namespace switchback {

class Motorcycle : public KindDefaults<MotorcycleParams, WheeledState> {
 public:
  static void check(const Params& params, const VehicleParams& whole, Problems& problems);
  static void check_plausibility(const Params& params, const VehicleParams& whole,
                                 Problems& warnings);

  Motorcycle(const Params& params, const VehicleParams& whole);

  VehicleSpec spec(const Params& params, const BodyParams& body) const;
  static VehicleReadout readout(const Params& params, const ReadoutContext& context);
  State state_at(double speed) const { return wheeled_.state_at(speed); }
  bool fits(const State& state) const { return wheeled_.fits(state); }
  void prepare_probes(State& state, const Input& controls, double speed, double dt,
                      WheelProbes& probes) const {
    wheeled_.prepare_probes(state, controls, speed, dt, probes);
  }
  void step(State& state, StepContext& step) const;

 private:
  Wheeled wheeled_;
  LeanParams lean_;
  double height_;  // of the center of mass
  double grip_;    // of its tires
};

}  // namespace switchback
