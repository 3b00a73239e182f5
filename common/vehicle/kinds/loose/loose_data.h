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

  void serialize(auto& ar) { ar(field("shape", shape)); }
};

}  // namespace switchback
