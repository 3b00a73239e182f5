// What a helicopter carries from tick to tick, beyond its body.
#pragma once

#include "common/core/field.h"
#include "common/vehicle/parts/part_states.h"

namespace switchback {

struct HelicopterState {
  WheelStates skids;
  float rotor_speed = 0;  // as a share of full speed

  bool operator==(const HelicopterState&) const = default;
  template <class Archive>
  void serialize(Archive& ar) {
    ar(field("skids", skids), field("rotor_speed", rotor_speed, within(0, 1).in_steps(1.0 / 256)));
  }
};

}  // namespace switchback
