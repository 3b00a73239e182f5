// What a wheeled vehicle carries from tick to tick, beyond its body.
#pragma once

#include "common/core/field.h"
#include "common/vehicle/parts/part_states.h"

namespace switchback {

struct WheeledState {
  WheelStates wheels;
  PowertrainState powertrain;
  float steer = 0;  // where the steering has got to, from -1 to 1

  bool operator==(const WheeledState&) const = default;
  template <class Archive>
  void serialize(Archive& ar) {
    ar(field("wheels", wheels), field("powertrain", powertrain),
       field("steer", steer, within(1).in_steps(1.0 / 256)));
  }
};

}  // namespace switchback
