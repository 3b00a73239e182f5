// A joint between two bodies for one tick, as rows that each set one speed.
#pragma once

#include "common/core/inline_vector.h"
#include "common/core/vec.h"

namespace switchback {

// The row's speed is direction · (v₁ - v₂) + first_lever · ω₁ - second_lever · ω₂.
struct JointRow {
  static constexpr double kAnyImpulse = 1e30;

  Vec3 direction;
  Vec3 first_lever;
  Vec3 second_lever;
  double speed = 0;
  double min_impulse = -kAnyImpulse;
  double max_impulse = kAnyImpulse;
};

// Six freedoms, each with two stops and friction.
using Joint = InlineVector<JointRow, 18>;

}  // namespace switchback
