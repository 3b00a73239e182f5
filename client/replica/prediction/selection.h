// Decides which vehicles are simulated, and how far in the past the others are shown.
//
// A vehicle changes between the two by running a little fast or slow along its own path, until it
// has gained or lost the lag. It is simulated for as long as it is shown ahead of its last sample.
// Vehicles that move together make the change together, and share one lag.
#pragma once

#include "client/replica/prediction/replicated_vehicles.h"
#include "client/replica/settings.h"

namespace switchback {

struct SelectionContext {
  const ReplicaSettings& settings;
  int tick_rate = 0;
  Tick tick = 0;
  Tick history_span = 0;
  BodyState focus;  // the player's vehicle or camera
};

inline bool simulates_all(const ReplicaSettings& settings) {
  return settings.prediction.simulate_all || settings.correction.draw_only;
}

void choose_simulated(ReplicatedVehicles& vehicles, const SelectionContext& context);

}  // namespace switchback
