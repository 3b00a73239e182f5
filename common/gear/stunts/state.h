// Of a vehicle that can boost or jump.
#pragma once

#include <cstdint>

#include "common/gear/stunts/params.h"

namespace switchback {

struct StuntState {
  float boost = 0;             // s left in the tank
  float jump_wait = 0;         // s until it can jump again
  std::uint8_t air_jumps = 0;  // since it was last on the ground

  bool operator==(const StuntState&) const = default;
  void serialize(auto& ar) {
    ar(field("boost_s", boost, within(0, kMaxBoostTank).in_steps(1.0 / 256)),
       field("jump_wait_s", jump_wait, within(0, 1).in_steps(1.0 / 256)),
       field("air_jumps", air_jumps));
  }
};

}  // namespace switchback
