// The keys of a vehicle file with kind = "loose".
#pragma once

#include <string_view>

#include "common/core/field.h"
#include "common/vehicle/parts/part_states.h"
#include "common/vehicle/vehicle_spec.h"

namespace switchback {

class LooseBody;

struct LooseParams {
  using Kind = LooseBody;
  using State = NoState;
  static constexpr std::string_view kName = "loose";

  BodyShape shape = BodyShape::kBox;
  double rolling_resistance = 0;  // of a sphere

  void serialize(auto& ar) {
    ar(field("shape", shape), field("rolling_resistance", rolling_resistance, within(0, 1)));
  }
};

}  // namespace switchback
