// For a short time after a hit, caps a vehicle's spin and its change in velocity.
#pragma once

#include <span>
#include <utility>
#include <vector>

#include "common/sim/collisions.h"

namespace switchback {

class MomentumKeeping {
 public:
  // After the solver. `geared` are indices of the actors, among them all that have the table.
  void apply(std::span<Actor> actors, std::span<const std::uint32_t> geared,
             std::span<const Touch> touches, double dt);

 private:
  std::vector<std::pair<const Actor*, const Touch*>> walls_;
};

}  // namespace switchback
