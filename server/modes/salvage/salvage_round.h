// One round of salvage: its cargo, its patrols, its teammates and its wrecks.
#pragma once

#include <cstdint>
#include <vector>

#include "server/modes/salvage/patrol/squad.h"
#include "server/modes/salvage/team.h"

namespace switchback {

class SalvageRound {
 public:
  // Puts the cargo and the patrols into the world. The first three outlive it.
  SalvageRound(const ModeContext& context, const SalvagePlan& plan, TacticalMap& map,
               Difficulty difficulty, std::uint64_t seed);
  SalvageRound(const SalvageRound&) = delete;
  SalvageRound& operator=(const SalvageRound&) = delete;

  // Once for each tick of play. Returns how many cargo came home in it.
  int update(const CrewRoster& roster);
  // Takes its cargo and packs out of the world, and returns the patrols' vehicles, parked.
  std::vector<VehicleId> clear();

  // Adds the posts and sight cones near the eye, for a client's physics view.
  void draw_debug(const Vec3& eye, AiDebugDraw& drawing) const;

  // Whether it is one of the patrols, and no player has taken it.
  bool is_patrol(VehicleId vehicle) const;
  // The patrols that still run.
  std::vector<Threat> threats() const;
  // From 1.
  std::ptrdiff_t patrol_number(VehicleId vehicle) const;
  const CargoTracker& cargo_tracker() const { return cargo_; }
  const Revival& revival() const { return revival_; }
  const Squad& squad() const { return squad_; }
  const Team& team() const { return team_; }

 private:
  void spawn_patrol(const PatrolRoute& route, Random& random);
  std::vector<const VehicleState*> intruders(const CrewRoster& roster) const;

  const ModeContext& context_;
  Authority& authority_;
  const World& world_;
  const SalvagePlan& plan_;
  CargoTracker cargo_;
  Revival revival_;
  Squad squad_;
  Team team_;
  std::vector<VehicleId> patrol_vehicles_;  // whoever has them now
};

}  // namespace switchback
