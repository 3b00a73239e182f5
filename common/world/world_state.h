// The whole of a simulation at one tick, as plain data. Restoring it and stepping with the same
// inputs and commands gives the same bits.
#pragma once

#include <cstddef>
#include <vector>

#include "common/core/field.h"
#include "common/core/ids.h"
#include "common/core/tick.h"
#include "common/vehicle/vehicle_state.h"

namespace switchback {

inline constexpr std::size_t kMaxVehicles = 16384;

struct WorldState {
  Tick tick = 0;
  std::vector<VehicleState> vehicles;  // in order of id

  // Null when there is no such vehicle.
  const VehicleState* find(VehicleId id) const;

  bool operator==(const WorldState&) const = default;
  void serialize(auto& ar) {
    ar(field("tick", tick), field("vehicles", vehicles, any().at_most(kMaxVehicles)));
  }
};

}  // namespace switchback
