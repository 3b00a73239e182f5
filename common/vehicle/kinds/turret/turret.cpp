#include "common/vehicle/kinds/turret/turret.h"

#include "common/vehicle/vehicle_params.h"

namespace switchback {

void FixedTurret::check(const Params& /*params*/, const VehicleParams& whole, Problems& problems) {
  if (!whole.turret) problems.push_back({"kind", "a turret needs a [turret] table"});
}

VehicleSpec FixedTurret::spec(const Params& /*params*/, const BodyParams& body) {
  VehicleSpec spec = bare_body_spec(body);
  spec.anchored = true;
  return spec;
}

}  // namespace switchback
