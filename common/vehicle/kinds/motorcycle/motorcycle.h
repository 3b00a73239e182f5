// Motorcycles: a wheeled vehicle on two wheels, with a rider who keeps it at the right lean.
#pragma once

#include "common/vehicle/kinds/motorcycle/motorcycle_data.h"
#include "common/vehicle/kinds/wheeled/wheeled.h"

namespace switchback {

class Motorcycle : public Wheeled {
 public:
  using Params = MotorcycleParams;

  static void check(const Params& params, const VehicleParams& whole, Problems& problems);
  static void check_plausibility(const Params& params, const VehicleParams& whole,
                                 Problems& warnings);

  Motorcycle(const Params& params, const VehicleParams& whole);

  VehicleSpec spec(const Params& params, const BodyParams& body) const;
  static VehicleReadout readout(const Params& params, const ReadoutContext& context);
  void step(State& state, StepContext& step) const;

 private:
  LeanParams lean_;
  double height_;  // of the center of mass
  double grip_;    // of its tires
};

}  // namespace switchback
