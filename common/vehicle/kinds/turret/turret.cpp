#include "common/vehicle/kinds/turret/turret.h"

#include "common/vehicle/vehicle_params.h"

namespace switchback {

void FixedTurret::check(const Params& /*params*/, const VehicleParams& whole, Problems& problems) {
  if (!whole.turret) problems.push_back({"kind", "a turret needs a [turret] table"});
}

Outline FixedTurret::outline(const Params& /*params*/, const BodyParams& body) {
  Outline outline = bare_body_spec(body);
  outline.anchored = true;
  return outline;
}

}  // namespace switchback
