// Moves apart the vehicles that were put in one place, before a step can throw them apart.
#include <algorithm>

#include "common/sim/clearance.h"
#include "common/sim/spawning.h"
#include "server/authority/host.h"

namespace switchback {
namespace {

VehicleId placed_by(const Change& change) {
  if (const auto* spawn = std::get_if<Spawn>(&change)) return spawn->vehicle;
  const auto* respawn = std::get_if<Respawn>(&change);
  return respawn != nullptr ? respawn->vehicle : kNoVehicle;
}

}  // namespace

// Whoever was there first stays.
SeparationOutcome separate_placed_vehicles(Host& host) {
  const World& world = host.world;
  std::map<VehicleId, std::size_t> turns;  // the last command that placed each
  const std::size_t count = host.coming.commands.size();
  for (std::size_t i = 0; i < count; ++i) {
    const VehicleId id = placed_by(host.coming.commands[i].change);
    if (world.find(id) != nullptr) turns[id] = i;
  }
  const auto is_in_the_way = [&](const VehicleState& vehicle) {
    return std::ranges::any_of(world.state().vehicles, [&](const VehicleState& other) {
      return other.id != vehicle.id && other.id != vehicle.tow.tug && !turns.contains(other.id) &&
             interpenetrate(world, vehicle, other);
    });
  };
  SeparationOutcome outcome;
  for (std::size_t i = 0; i < count && !turns.empty(); ++i) {
    const auto turn = turns.find(placed_by(host.coming.commands[i].change));
    if (turn == turns.end() || turn->second != i) continue;
    const VehicleState& vehicle = *world.find(turns.extract(turn).key());
    if (!is_in_the_way(vehicle)) continue;
    apply_change(host, Respawn{vehicle.id, find_safe_place(world, vehicle)});
    ++(is_in_the_way(vehicle) ? outcome.without_room : outcome.moved);
  }
  return outcome;
}

}  // namespace switchback
