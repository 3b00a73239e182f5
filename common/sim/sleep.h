// Sleep: a vehicle at rest costs nothing until something disturbs it.
#pragma once

#include <span>
#include <utility>
#include <vector>

#include "common/core/union_find.h"
#include "common/sim/collision/broadphase.h"
#include "common/sim/level_collision.h"
#include "common/sim/sim_body.h"

namespace switchback {

// A sleeping vehicle near something that moves is stepped tentatively. If it ends the tick still,
// it is put back exactly as it was, so that merely being near a vehicle has no effect on it.
class SleepTracker {
 public:
  // Marks the bodies to simulate.
  void activate(const LevelCollision& level, std::span<SimBody> bodies,
                std::span<const BodyPair> near, std::span<const BodyPair> joined);
  // After the step.
  void update(const LevelCollision& level, std::span<SimBody> bodies, double dt);

 private:
  UnionFind groups_;
  std::vector<std::pair<SimBody*, VehicleState>> tentative_;
};

inline void wake(VehicleState& vehicle) {
  vehicle.asleep = false;
  vehicle.still_time = 0;
}

}  // namespace switchback
