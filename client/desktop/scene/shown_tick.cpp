#include "client/desktop/scene/shown_tick.h"

#include "client/replica/replica.h"

namespace switchback::desktop {

const ShownVehicle* ShownTick::find(VehicleId id) const {
  const auto found =
      std::ranges::find(vehicles, id, [](const ShownVehicle& each) { return each.state.id; });
  return found != vehicles.end() ? &*found : nullptr;
}

ShownTick shown_by(const Replica& replica) {
  if (replica.world() == nullptr) return {};
  return {replica.world(),    replica.tick(),   replica.fraction(),
          replica.vehicles(), replica.events(), replica.players()};
}

}  // namespace switchback::desktop
