#include "common/world/world_state.h"

#include <algorithm>

namespace switchback {

const VehicleState* WorldState::find(VehicleId id) const {
  if (vehicles.empty()) return nullptr;
  // Ids count up, so unless some were removed, a place follows from the first id or the last.
  const std::size_t from_first = number_of(id) - number_of(vehicles.front().id);
  const std::size_t from_last =
      vehicles.size() - 1 - (number_of(vehicles.back().id) - number_of(id));
  for (const std::size_t guess : {from_first, from_last}) {
    if (guess < vehicles.size() && vehicles[guess].id == id) return &vehicles[guess];
  }
  const auto found = std::ranges::lower_bound(vehicles, id, {}, &VehicleState::id);
  return found != vehicles.end() && found->id == id ? &*found : nullptr;
}

}  // namespace switchback
