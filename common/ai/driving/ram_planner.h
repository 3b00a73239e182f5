// Picks a vehicle and runs at it, then breaks off to gather speed for the next.
#pragma once

#include <cstdint>
#include <optional>

#include "common/ai/driving/situation.h"
#include "common/core/random.h"

namespace switchback {

// Where the nearest vehicle is that could be rammed.
std::optional<Vec2> nearest_other(const Situation& now);

class RamPlanner {
 public:
  explicit RamPlanner(std::uint64_t seed) : random_(seed), rest_time_left_(random_.between(2, 8)) {}

  // Nothing between attacks.
  std::optional<SteeringTarget> aim(const Situation& now);

 private:
  Random random_;
  double rest_time_left_;
  double attack_time_ = 0;
  VehicleId victim_ = kNoVehicle;
};

}  // namespace switchback
