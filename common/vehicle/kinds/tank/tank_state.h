// What a tank carries from tick to tick, beyond its body.
#pragma once

#include "common/core/field.h"
#include "common/vehicle/parts/part_states.h"

namespace switchback {

struct TankState {
  WheelStates wheels;
  float grip_loss = 0;  // of the steer-marked wheels, sideways

  bool operator==(const TankState&) const = default;
  template <class Archive>
  void serialize(Archive& ar) {
    ar(field("wheels", wheels), field("grip_loss", grip_loss, within(0, 1).in_steps(1.0 / 64)));
  }
};

}  // namespace switchback
