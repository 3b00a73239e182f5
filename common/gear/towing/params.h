// The [towing] table of a vehicle file. Points are relative to the ground under the center of mass.
#pragma once

#include <optional>

#include "common/core/field.h"
#include "common/core/vec.h"

namespace switchback {

struct TowingParams {
  std::optional<Vec3> hitch_m;    // where a trailer joins it
  std::optional<Vec3> coupler_m;  // where it joins a hitch
  double rope_length_m = 6;
  double mass_shift = 0.25;

  void serialize(auto& ar) {
    ar(field("hitch_m", hitch_m, within(50)), field("coupler_m", coupler_m, within(50)),
       field("rope_length_m", rope_length_m, within(1, 30)),
       field("mass_shift", mass_shift, within(0, 1)));
  }
};

}  // namespace switchback
