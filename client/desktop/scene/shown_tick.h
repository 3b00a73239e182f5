// One tick as it is shown: all that effects and sound are made from, whether it comes from a
// server or from a recording.
#pragma once

#include <span>

#include "client/replica/view.h"
#include "common/sim/world.h"

namespace switchback {
class Replica;
}  // namespace switchback

namespace switchback::desktop {

struct ShownTick {
  const World* world = nullptr;  // for its level and models; null before there is anything to show
  Tick tick = 0;
  double fraction = 1;  // of the way from the tick before to this one
  std::span<const ShownVehicle> vehicles;
  std::span<const Event> events;        // of this tick alone
  std::span<const PlayerView> players;  // their vehicles keep their engines running at rest

  // Null when it is not shown.
  const ShownVehicle* find(VehicleId id) const;
};

// It lasts until the replica next advances.
ShownTick shown_by(const Replica& replica);

}  // namespace switchback::desktop
