// A fixed turret: a vehicle that only aims.
#pragma once

#include "common/vehicle/kinds/kind_defaults.h"
#include "common/vehicle/kinds/turret/turret_data.h"

namespace switchback {

class FixedTurret : public KindDefaults<FixedTurretParams, NoState> {
 public:
  static constexpr std::optional<SeatRole> kDefaultSeat = SeatRole::kGunner;

  static void check(const Params& params, const VehicleParams& whole, Problems& problems);

  FixedTurret(const Params& /*params*/, const VehicleParams& /*whole*/) {}

  static VehicleSpec spec(const Params& params, const BodyParams& body);
  static void step(State& /*state*/, StepContext& step) { step.next = {}; }
};

}  // namespace switchback
