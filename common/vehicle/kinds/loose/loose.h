// Crates, barrels and cones: a body and nothing more.
#pragma once

#include "common/vehicle/kinds/kind_defaults.h"
#include "common/vehicle/kinds/loose/loose_params.h"

namespace switchback {

class LooseBody : public KindDefaults<LooseParams, NoState> {
 public:
  static constexpr std::optional<SeatRole> kDefaultSeat{};

  LooseBody(const Params& params, const VehicleParams& /*whole*/) : shape_(params.shape) {}

  Outline outline(const BodyParams& body) const {
    Outline outline = bare_outline(body);
    outline.shape = shape_;
    return outline;
  }

 private:
  BodyShape shape_;
};

}  // namespace switchback
