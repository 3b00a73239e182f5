// One wheel's spring, damper, anti-roll bar and hard stop. spring_law.h has what they do.
#pragma once

namespace switchback {

struct Suspension {
  double spring = 0;     // N/m
  double anti_roll = 0;  // N per meter of difference from the other side
  double bump_damper = 0;
  double rebound_damper = 0;  // N·s/m
  double travel = 0;          // from unloaded to the hard stop
  double max_push_out = 0;    // N
  double sprung_mass = 0;     // kg at rest
};

}  // namespace switchback
