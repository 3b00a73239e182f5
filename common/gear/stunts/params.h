// The [boost], [jump] and [wall_grip] tables of a vehicle file. Strengths are accelerations and
// speeds, so that the same figures suit any mass.
#pragma once

#include "common/core/field.h"

namespace switchback {

inline constexpr double kMaxBoostTank = 3600;  // s

struct BoostParams {
  double acceleration_mps2 = 12;
  double top_speed_mps = 500;
  double tank_s = 3;
  double start_share = 1;
  double refill_s_per_s = 0;

  void serialize(auto& ar) {
    ar(field("acceleration_mps2", acceleration_mps2, within(0, 100)),
       field("top_speed_mps", top_speed_mps, within(0.1, 500)),
       field("tank_s", tank_s, within(0.1, kMaxBoostTank)),
       field("start_share", start_share, within(0, 1)),
       field("refill_s_per_s", refill_s_per_s, within(0, 100)));
  }
};

struct JumpParams {
  double speed_mps = 5;
  int air_jumps = 0;

  void serialize(auto& ar) {
    ar(field("speed_mps", speed_mps, within(0, 50)), field("air_jumps", air_jumps, within(0, 100)));
  }
};

struct WallGripParams {
  double hold_mps2 = 9.81;
  double max_tilt_deg = 135;

  void serialize(auto& ar) {
    ar(field("hold_mps2", hold_mps2, within(0, 100)),
       field("max_tilt_deg", max_tilt_deg, within(0, 180)));
  }
};

}  // namespace switchback
