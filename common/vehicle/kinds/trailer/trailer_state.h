// What a trailer carries from tick to tick, beyond its body.
#pragma once

#include "common/core/field.h"
#include "common/vehicle/parts/part_states.h"

namespace switchback {

struct TrailerState {
  WheelStates wheels;

  bool operator==(const TrailerState&) const = default;
  template <class Archive>
  void serialize(Archive& ar) {
    ar(field("wheels", wheels));
  }
};

}  // namespace switchback
