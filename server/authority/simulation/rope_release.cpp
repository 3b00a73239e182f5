#include "server/authority/simulation/rope_release.h"

#include <algorithm>

namespace switchback {
namespace {

constexpr Tick kUntiedSeconds = 10;  // for which nobody can tie it again

const VehicleState* roped_to(const World& world, VehicleId tug) {
  const auto& all = world.state().vehicles;
  const auto found = std::ranges::find_if(all, [&](const VehicleState& each) {
    return each.tow.tug == tug && each.tow.link == TowLink::kRope;
  });
  return found != all.end() ? &*found : nullptr;
}

bool is_towed(const VehicleState* vehicle) {
  return vehicle != nullptr && vehicle->tow.tug != kNoVehicle;
}

}  // namespace

void RopeRelease::update(Simulation& simulation) {
  const World& world = simulation.world();
  std::erase_if(untied_, [&](const auto& entry) {
    return world.tick() > entry.second + kUntiedSeconds * world.tick_rate();
  });
  for (const auto& [id, tick] : untied_) {
    if (is_towed(world.find(id))) simulation.apply(Tow{id});
    // The step saw the press too, and may have tied this vehicle's own rope to a bystander.
    const VehicleState* bystander = tick == world.tick() ? roped_to(world, id) : nullptr;
    if (bystander != nullptr) simulation.apply(Tow{bystander->id});
  }
  for (const auto& [id, input] : simulation.coming_tick().inputs) {
    const VehicleState* vehicle = world.find(id);
    // In the middle of a chain, the first press lets go of what is behind.
    if (!is_towed(vehicle) || input.rope == vehicle->controls.rope ||
        roped_to(world, id) != nullptr)
      continue;
    simulation.apply(Tow{id});
    untied_[id] = simulation.next_tick();
  }
}

}  // namespace switchback
