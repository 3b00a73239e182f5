// Cars and trucks: any number of axles, steered by their wheels.
#pragma once

#include <vector>

#include "common/vehicle/kinds/kind_defaults.h"
#include "common/vehicle/kinds/wheeled/wheeled_data.h"
#include "common/vehicle/parts/powertrain.h"
#include "common/vehicle/parts/steering.h"
#include "common/vehicle/parts/wheel_set.h"

namespace switchback {

// See kinds/kinds.h for what each member does.
class Wheeled : public KindDefaults<WheeledParams> {
 public:
  static void check(const Params& params, const VehicleParams& whole, Problems& problems);
  static void check_plausibility(const Params& params, const VehicleParams& whole,
                                 Problems& warnings);

  // With `steering_aid_always_on`, the driver cannot turn that aid off.
  Wheeled(const Params& params, const VehicleParams& whole, bool steering_aid_always_on = false);

  VehicleSpec spec(const Params& params, const BodyParams& body) const;
  static VehicleReadout readout(const Params& params, const ReadoutContext& context,
                                int cylinders = 4);
  State state_at(double speed) const;
  bool fits(const State& state) const;
  void prepare_probes(State& state, const Input& controls, double speed, double dt,
                      WheelProbes& probes) const;
  void step(State& state, StepContext& step) const;

 private:
  Pedals aided_pedals(State& state, const StepContext& step, double speed) const;

  WheelSet wheels_;
  Steering steering_;
  Powertrain powertrain_;
  DrivetrainParams drivetrain_;
  double driven_brake_torque_ = 0;  // of all driven wheels
};

}  // namespace switchback
