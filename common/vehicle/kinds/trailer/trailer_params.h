// The keys of a vehicle file with kind = "trailer".
#pragma once

#include <string_view>
#include <vector>

#include "common/core/field.h"
#include "common/vehicle/kinds/trailer/trailer_state.h"
#include "common/vehicle/parts/axle_params.h"
#include "common/vehicle/parts/tire_params.h"

namespace switchback {

class Trailer;

struct TrailerParams {
  using Kind = Trailer;
  using State = TrailerState;
  static constexpr std::string_view kName = "trailer";

  TireParams tire;
  std::vector<AxleParams> axles;

  template <class Archive>
  void serialize(Archive& ar) {
    ar(field("tire", tire, any().required()),
       field("axle", axles, any().at_most(kMaxWheels / 2).required()));
  }
};

}  // namespace switchback
