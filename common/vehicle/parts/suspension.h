// One wheel's spring, damper, anti-roll bar and hard stop, as an impulse over one tick.
#pragma once

#include <algorithm>
#include <cstdint>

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

// Compression over one tick. It is negative while the wheel hangs above the ground.
struct Stroke {
  double start = -1;
  double start_rate = 0;
  double end_rate = 0;  // the unknown, as far as it is known

  // The trapezoid rule, by which the body moves too.
  double end(double dt) const { return start + (start_rate + end_rate) * (dt / 2); }
};

enum class SpringMode : std::uint8_t { kUnloaded, kBump, kRebound, kOnStop, kPushingOut };

// impulse = constant + slope × end_rate - bar_slope × the other side's end_rate, within one mode.
struct SpringLaw {
  double constant = 0;
  double slope = 0;
  double bar_slope = 0;
  SpringMode mode = SpringMode::kUnloaded;
  bool lifts_other = false;  // through the anti-roll bar
};

// The law that holds around the strokes' end rates. `last` is the mode tried before.
SpringLaw spring_law(const Suspension& suspension, const Stroke& own, const Stroke& other,
                     SpringMode last, double dt);

}  // namespace switchback
