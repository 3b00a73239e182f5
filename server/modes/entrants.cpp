#include "server/modes/entrants.h"

namespace switchback {

std::vector<Entrant> EntrantFinder::find(const ModeContext& context, const Mode& mode,
                                         const std::function<void(const Entrant&)>& turn_away) {
  std::vector<Entrant> entrants;
  for (const Opponent& opponent : context.opponents.all()) {
    const VehicleState* vehicle = context.world.find(opponent.vehicle);
    if (opponent.at_wheel && vehicle != nullptr && mode.admits(vehicle->model))
      entrants.push_back({opponent.vehicle, 0, opponent.name});
  }
  std::map<std::uint32_t, VehicleId> unfit;
  for (const RosterEntry& player : context.authority.players()) {
    const VehicleState* vehicle = context.world.find(player.vehicle);
    if (player.presence != Presence::kHere || vehicle == nullptr) continue;
    const Entrant entrant{player.vehicle, player.player, player.name};
    if (!mode.admits(vehicle->model)) {
      unfit.emplace(player.player, player.vehicle);
      if (turn_away && turned_away_[player.player] != player.vehicle) turn_away(entrant);
    } else if (context.authority.driver_of(vehicle->id) == player.player) {
      entrants.push_back(entrant);
    }
  }
  turned_away_ = std::move(unfit);
  return entrants;
}

}  // namespace switchback
