#include "common/world/world_state.h"

#include <algorithm>

namespace switchback {

const VehicleState* WorldState::find(VehicleId id) const {
  const auto found = std::ranges::lower_bound(vehicles, id, {}, &VehicleState::id);
  return found != vehicles.end() && found->id == id ? &*found : nullptr;
}

}  // namespace switchback
