// One round of salvage: its cargo, its patrols, its teammates and its wrecks.
#pragma once

#include <cstdint>
#include <vector>

#include "server/modes/salvage/patrol/squad.h"
#include "server/modes/salvage/team.h"

namespace switchback {

// What came of one tick.
struct SalvageEvents {
  int deliveries = 0;
  int revives = 0;
};

class SalvageRound {
 public:
  // Puts the cargo and the patrols into the world. The first three outlive it.
  SalvageRound(const ModeContext& context, const SalvagePlan& plan, TacticalMap& tactical_map, Difficulty difficulty, std::uint64_t seed);
  SalvageRound(const SalvageRound&) = delete;
  SalvageRound& operator=(const SalvageRound&) = delete;

  // Once for each tick of play.
  SalvageEvents update(const CrewRoster& roster);
  // Takes its cargo and packs out of the world, and returns the patrols' vehicles, parked.
  std::vector<VehicleId> clear();

  // Whether it is one of the patrols, and no player has taken it.
  bool is_patrol(VehicleId vehicle) const;
  // From 1.
  std::ptrdiff_t patrol_number(VehicleId vehicle) const;
  const CargoTracker& cargo_tracker() const { return cargo_tracker_; }
  const Revival& revival() const { return revival_; }
  const Squad& squad() const { return squad_; }
  const Team& team() const { return team_; }

 private:
  void post_patrol(const PatrolRoute& patrol_route, Random& random);
  std::vector<const VehicleState*> intruders(const CrewRoster& roster) const;
  std::vector<Threat> threats() const;

  const ModeContext& context_;
  Authority& authority_;
  const World& world_;
  const SalvagePlan& plan_;
  CargoTracker cargo_tracker_;
  Revival revival_;
  Squad squad_;
  Team team_;
  std::vector<VehicleId> guards_;  // the patrols' vehicles, whoever has them now
};

}  // namespace switchback
