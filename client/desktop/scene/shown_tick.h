// One tick as it is shown: all that effects and sound are made from, whether it comes from a
// server or from a recording.
#pragma once

#include <algorithm>
#include <span>

#include "client/replica/replica.h"

namespace switchback::desktop {

struct ShownTick {
  const World* world = nullptr;  // for its level and models; null before there is anything to show
  Tick tick = 0;
  double fraction = 1;  // of the way from the tick before to this one
  std::span<const ShownVehicle> vehicles;
  std::span<const Event> events;        // of this tick alone
  std::span<const PlayerView> players;  // their vehicles keep their engines running at rest
  const GameValues* values = nullptr;

  // Null when it is not shown.
  const ShownVehicle* find(VehicleId id) const {
    const auto found =
        std::ranges::find(vehicles, id, [](const ShownVehicle& each) { return each.state.id; });
    return found != vehicles.end() ? &*found : nullptr;
  }
};

// It lasts until the replica next advances.
inline ShownTick shown_by(const Replica& replica) {
  if (replica.world() == nullptr) return {};
  return {replica.world(),  replica.tick(),    replica.fraction(), replica.vehicles(),
          replica.events(), replica.players(), &replica.values()};
}

}  // namespace switchback::desktop
