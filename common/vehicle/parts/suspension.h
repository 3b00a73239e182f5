// One wheel's spring, damper, anti-roll bar and hard stop. spring_law.h has what they do.
#pragma once

#include "common/core/curve.h"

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

// What a wheel has besides, once its hub is solved for (see hub_solver.h).
struct Hub {
  double mass = 0;  // kg
  double tire_rate = 0;
  double tire_damper = 0;
  double progression = 0;      // N/m²
  double bump_stop_start = 0;  // m of compression
  double bump_stop_rate = 0;
  Curve damper;  // force over speed, or empty
  bool is_solid = false;
  double spring_spread = 1;  // of a solid axle's springs, as a share of its track
  // The lift that the links give the body for each unit of the tire's force: to the left, and
  // forward from the brake and from the drive.
  double side_lift = 0;
  double brake_lift = 0;
  double drive_lift = 0;
  double sway = 0;  // how far it moves to the left for each meter of compression
};

}  // namespace switchback
