// The [pad] table of a vehicle file, which makes a loose body a pad or a pickup.
#pragma once

#include "common/core/field.h"
#include "common/core/vec.h"

namespace switchback {

struct PadParams {
  double boost_s = 0;
  Vec3 launch_mps;  // in its own axes
  bool repairs = false;
  double cooldown_s = 5;

  void serialize(auto& ar) {
    ar(field("boost_s", boost_s, within(0, 3600)), field("launch_mps", launch_mps, within(200)),
       field("repairs", repairs), field("cooldown_s", cooldown_s, within(0, 1e6)));
  }
};

}  // namespace switchback
