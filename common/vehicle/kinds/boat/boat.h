// Boats: a propeller, and a rudder in its wash. Any body floats and feels drag, by parts/floats.h.
#pragma once

#include "common/vehicle/kinds/boat/boat_data.h"
#include "common/vehicle/kinds/kind_defaults.h"
#include "common/vehicle/parts/floats.h"

namespace switchback {

class Boat : public KindDefaults<BoatParams> {
 public:
  static void check(const Params& params, const VehicleParams& whole, Problems& problems);

  Boat(const Params& params, const VehicleParams& whole);

  VehicleSpec spec(const Params& params, const BodyParams& body) const;
  static VehicleReadout readout(const Params& params, const ReadoutContext& context);
  void step(State& state, StepContext& step) const;

 private:
  void apply_planing_lift(StepContext& step) const;

  Params params_;
  std::vector<Float> floats_;
  double draft_;
  Vec3 propeller_;  // in the body's frame
  Vec3 stern_;      // between the two floats there
};

}  // namespace switchback
