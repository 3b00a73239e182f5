// The keys of a vehicle file with kind = "trailer", and the state that it carries between ticks.
#pragma once

#include <string_view>
#include <vector>

#include "common/core/field.h"
#include "common/vehicle/parts/axle_params.h"
#include "common/vehicle/parts/part_states.h"
#include "common/vehicle/parts/tire_params.h"

namespace switchback {

struct TrailerState {
  static constexpr std::string_view kName = "trailer";
  WheelStates wheels;

  bool operator==(const TrailerState&) const = default;
  void serialize(auto& ar) { ar(field("wheels", wheels)); }
};

class Trailer;

struct TrailerParams {
  using Kind = Trailer;
  using State = TrailerState;
  static constexpr std::string_view kName = "trailer";

  TireParams tire;
  std::vector<AxleParams> axles;

  void serialize(auto& ar) {
    ar(field("tire", tire, any().required()),
       field("axle", axles, any().at_most(kMaxWheels / 2).required()));
  }
};

}  // namespace switchback
