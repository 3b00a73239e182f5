// The [supports] table of a hovercraft or a helicopter.
#pragma once

#include "common/core/field.h"
#include "common/core/vec.h"

namespace switchback {

struct SupportParams {
  Vec2 spread_m;  // length and width of the rectangle that they stand on
  double bump_travel_m = 0.2;
  double frequency_hz = 1.5;
  double damping_ratio = 0.5;
  double friction = 0.7;

  void serialize(auto& ar) {
    ar(field("spread_m", spread_m, within(0.1, 25).required()),
       field("bump_travel_m", bump_travel_m, within(0.01, 3)),
       field("frequency_hz", frequency_hz, within(0.3, 10)),
       field("damping_ratio", damping_ratio, within(0.01, 3)),
       field("friction", friction, within(0, 5)));
  }
};

}  // namespace switchback
