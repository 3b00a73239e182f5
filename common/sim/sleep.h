// Sleep: a vehicle at rest costs nothing until something disturbs it.
#pragma once

#include <span>
#include <utility>
#include <vector>

#include "common/sim/actor.h"
#include "common/sim/broadphase.h"
#include "common/sim/groups.h"
#include "common/sim/stage.h"

namespace switchback {

// A sleeper near something that moves is stepped on trial. If it ends the tick still, it is put
// back exactly as it was, so that merely being near a vehicle has no effect on it.
class Sleep {
 public:
  // Marks the actors to simulate.
  void rouse(const Stage& stage, std::span<Actor> actors, std::span<const BodyPair> near,
             std::span<const BodyPair> joined);
  // After the step.
  void settle(const Stage& stage, std::span<Actor> actors, double dt);

 private:
  Groups groups_;
  std::vector<std::pair<Actor*, VehicleState>> on_trial_;
};

inline void wake(VehicleState& vehicle) {
  vehicle.asleep = false;
  vehicle.still_time = 0;
}

}  // namespace switchback
