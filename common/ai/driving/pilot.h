// Flies from place to place inside the level, clear of the ground.
#pragma once

#include <cstdint>

#include "common/ai/driving/situation.h"
#include "common/core/random.h"

namespace switchback {

class Pilot {
 public:
  explicit Pilot(std::uint64_t seed) : random_(seed) {}

  Input fly(const Situation& now, double cruising_speed);

 private:
  Random random_;
  Vec2 goal_;
  double goal_time_left_ = 0;  // s
  double clearance_ = 0;       // m over the ground; it differs by leg, which keeps pilots apart
};

}  // namespace switchback
