// The controls for flight under a rotor, clear of the ground.
#pragma once

#include <cstdint>

#include "common/ai/driving/situation.h"
#include "common/core/random.h"

namespace switchback {

// At `clearance` meters over the ground ahead.
Input fly_toward(const Situation& now, const SteeringTarget& aim, double clearance);

// Comes straight down on a place. Over water, it hovers low.
Input land_at(const Situation& now, Vec2 place);

// Flies from place to place inside the level.
class FlightWander {
 public:
  explicit FlightWander(std::uint64_t seed) : random_(seed) {}

  Input fly(const Situation& now, double cruising_speed);

 private:
  Random random_;
  Vec2 goal_;
  double goal_time_left_ = 0;  // s
  double clearance_ = 0;       // m over the ground; it differs by leg, which keeps aircraft apart
};

}  // namespace switchback
