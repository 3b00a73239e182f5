// Crates, barrels and cones: a body and nothing more.
#pragma once

#include "common/vehicle/kinds/kind_defaults.h"
#include "common/vehicle/kinds/loose/loose_data.h"

namespace switchback {

class LooseBody : public KindDefaults<LooseParams> {
 public:
  static constexpr std::optional<SeatRole> kDefaultSeat{};

  LooseBody(const Params& /*params*/, const VehicleParams& /*whole*/) {}
  static VehicleSpec spec(const Params& params, const BodyParams& body) {
    VehicleSpec spec = bare_body_spec(body);
    spec.shape = params.shape;
    spec.is_prop = true;
    return spec;
  }
};

}  // namespace switchback
