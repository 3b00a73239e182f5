#include "server/modes/paint_assigner.h"

#include <bitset>
#include <utility>
#include <vector>

#include "proto/values/driver_paint.h"
#include "server/authority/authority.h"

namespace switchback {

void PaintAssigner::update(Authority& authority) {
  GameValues& values = authority.values();
  const bool has_changed =
      std::exchange(roster_revision_, authority.roster_revision()) != authority.roster_revision();
  if (has_changed) {
    for (const auto& [vehicle, paint] : paints_)
      values.erase(of_vehicle(vehicle), DriverPaint::kName);
    assign(authority);
  }
  // A mode that starts erases all values.
  for (const auto& [vehicle, paint] : paints_) {
    if (paint != default_paint(vehicle) &&
        values.get(of_vehicle(vehicle), DriverPaint::kName).is_null())
      values.put(of_vehicle(vehicle), DriverPaint{paint});
  }
}

// Wishes count first, in the order of joining, and then the paint that each vehicle has had.
void PaintAssigner::assign(const Authority& authority) {
  const std::map<VehicleId, int> before = std::exchange(paints_, {});
  std::vector<VehicleId> vehicles;
  for (const RosterEntry& entry : authority.roster()) {
    if (entry.vehicle != kNoVehicle) vehicles.push_back(entry.vehicle);
  }
  const bool is_small = vehicles.size() <= kPaintCount;
  std::bitset<kPaintCount + 1> taken;
  const auto offer = [&](VehicleId vehicle, int paint) {
    const auto bit = static_cast<std::size_t>(paint);
    if (!(is_small && taken[bit]) && paints_.emplace(vehicle, paint).second) taken.set(bit);
  };
  for (const PlayerDetails& player : authority.player_details()) {
    if (player.wanted_paint != 0 && authority.driver_of(player.vehicle) == player.number)
      offer(player.vehicle, player.wanted_paint);
  }
  for (const VehicleId vehicle : vehicles) {
    if (before.contains(vehicle)) offer(vehicle, before.at(vehicle));
  }
  if (is_small) {
    for (const VehicleId vehicle : vehicles) offer(vehicle, default_paint(vehicle));
    for (const VehicleId vehicle : vehicles) {
      for (int paint = 1; paint <= kPaintCount; ++paint) offer(vehicle, paint);
    }
  }
  // A vehicle keeps its paint when its driver gets out.
  for (const auto& [vehicle, paint] : before) {
    if (authority.world().find(vehicle) != nullptr) paints_.emplace(vehicle, paint);
  }
}

}  // namespace switchback
