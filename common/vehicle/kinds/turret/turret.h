// A fixed turret: a vehicle that only aims.
#pragma once

#include "common/vehicle/kinds/kind_defaults.h"
#include "common/vehicle/kinds/turret/turret_data.h"
#include "common/vehicle/vehicle_params.h"

namespace switchback {

class FixedTurret : public KindDefaults<FixedTurretParams, NoState> {
 public:
  static constexpr std::optional<SeatRole> kDefaultSeat = SeatRole::kGunner;

  static void check(const Params& /*params*/, const VehicleParams& whole, Problems& problems) {
    problems.add_if(!whole.turret, "kind", "a turret needs a [turret] table");
  }

  FixedTurret(const Params& /*params*/, const VehicleParams& /*whole*/) {}

  static VehicleSpec spec(const Params& /*params*/, const BodyParams& body) {
    VehicleSpec spec = bare_body_spec(body);
    spec.anchored = true;
    return spec;
  }
  static void step(State& /*state*/, StepContext& step) { step.next = {}; }
};

}  // namespace switchback
