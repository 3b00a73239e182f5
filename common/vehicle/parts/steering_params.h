// The [steering] table of a vehicle file.
#pragma once

#include "common/core/curve.h"
#include "common/core/field.h"

namespace switchback {

struct SteeringParams {
  double ackermann = 1;
  double time_to_lock_s = 0;
  Curve lock_by_speed_mps{{0, 1}};
  double ratio = 16;
  double power_assist = 0;

  void serialize(auto& ar) {
    ar(field("ackermann", ackermann, within(0, 1)),
       field("time_to_lock_s", time_to_lock_s, within(0, 10)),
       field("lock_by_speed_mps", lock_by_speed_mps, within(0, 500)),
       field("ratio", ratio, within(1, 100)), field("power_assist", power_assist, within(0, 1)));
  }
};

}  // namespace switchback
