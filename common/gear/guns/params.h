// The gun of a vehicle file's turret.
#pragma once

#include "common/core/field.h"

namespace switchback {

struct GunParams {
  double blow_ns = 3000;
  double reload_s = 0.2;
  double range_m = 300;
  double spread_deg = 0;

  void serialize(auto& ar) {
    ar(field("blow_ns", blow_ns, within(0, 1e8)), field("reload_s", reload_s, within(0.05, 60)),
       field("range_m", range_m, within(1, 2000)), field("spread_deg", spread_deg, within(0, 20)));
  }
};

}  // namespace switchback
