// Four wheels' springs, dampers, anti-roll bars and hard stops, as impulses over one tick.
#pragma once

#include "common/core/quad.h"
#include "common/vehicle/parts/suspension.h"

namespace switchback {

// A `Suspension` in each lane.
struct SuspensionBatch {
  explicit SuspensionBatch(const LaneItems<Suspension>& each);

  Quad spring;
  Quad anti_roll;
  Quad bump_damper;
  Quad rebound_damper;
  Quad travel;
  Quad max_push_out;
  Quad sprung_mass;
  // The bar can lift the other wheel off the ground, to this share of this one's compression. Then
  // it acts in series with that wheel's spring.
  Quad lifted_to;
};

// Compression over one tick. It is negative while the wheel hangs above the ground.
struct Stroke {
  Quad start;
  Quad start_rate;
  Quad end_rate;  // the unknown, as far as it is known

  // The trapezoid rule, by which the body moves too.
  Quad end(double dt) const { return start + (start_rate + end_rate) * (dt / 2); }
};

inline constexpr double kPushOutTime = 0.1;  // s to clear a wheel that is past the stop

// The modes of a spring, as numbers that a lane can hold.
inline constexpr double kUnloaded = 0;
inline constexpr double kBump = 1;
inline constexpr double kRebound = 2;
inline constexpr double kOnStop = 3;
inline constexpr double kPushingOut = 4;

// impulse = constant + slope × end_rate - bar_slope × the other side's end_rate, within one mode.
struct SpringLaw {
  Quad constant;
  Quad slope;
  Quad bar_slope;
  Quad mode;
  QuadMask lifts_other;  // through the anti-roll bar
};

// Replaces the law that was tried with the one that holds around the strokes' end rates, and
// returns whether its modes are the same. A wheel that is not touching is unloaded.
bool revise_spring_law(const SuspensionBatch& suspension, const QuadMask& touching,
                       const Stroke& own, const Stroke& other, double dt, SpringLaw& law);

}  // namespace switchback
