// Crates, barrels and cones: a body and nothing more.
#pragma once

#include "common/vehicle/kinds/kind_defaults.h"
#include "common/vehicle/kinds/loose/loose_data.h"

namespace switchback {

class LooseBody : public KindDefaults<LooseParams> {
 public:
  static constexpr std::optional<SeatRole> kDefaultSeat{};

  LooseBody(const Params& /*params*/, const VehicleParams& /*whole*/) {}
  static Outline outline(const Params& params, const BodyParams& body) {
    Outline outline = bare_body_spec(body);
    outline.shape = params.shape;
    outline.is_prop = true;
    return outline;
  }
};

}  // namespace switchback
