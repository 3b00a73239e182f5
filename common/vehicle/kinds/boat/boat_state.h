// What a boat carries from tick to tick, beyond its body.
#pragma once

#include "common/core/field.h"

namespace switchback {

struct BoatState {
  float rudder = 0;  // from -1 to 1; positive turns right

  bool operator==(const BoatState&) const = default;
  template <class Archive>
  void serialize(Archive& ar) {
    ar(field("rudder", rudder, within(1).in_steps(1.0 / 256)));
  }
};

}  // namespace switchback
