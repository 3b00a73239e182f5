// What a hovercraft carries from tick to tick, beyond its body.
#pragma once

#include "common/core/field.h"
#include "common/vehicle/parts/part_states.h"

namespace switchback {

struct HovercraftState {
  WheelStates supports;

  bool operator==(const HovercraftState&) const = default;
  template <class Archive>
  void serialize(Archive& ar) {
    ar(field("supports", supports));
  }
};

}  // namespace switchback
