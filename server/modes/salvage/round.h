// One round of salvage: its cargo, its patrols, its teammates and its wrecks.
#pragma once

#include <cstdint>
#include <vector>

#include "common/ai/patrol/squad.h"
#include "server/modes/salvage/team.h"

namespace switchback {

// What came of one tick.
struct SalvageNews {
  int deliveries = 0;
  int revives = 0;
};

class SalvageRound {
 public:
  // Puts the cargo and the patrols into the world, whose level has a plan. Both outlive it.
  SalvageRound(Authority& authority, Theater& theater, Difficulty difficulty, std::uint64_t seed);
  SalvageRound(const SalvageRound&) = delete;
  SalvageRound& operator=(const SalvageRound&) = delete;

  // Once for each tick of play.
  SalvageNews update(const Muster& muster);
  // Takes its cargo and packs out of the world, and returns the patrols' vehicles, parked.
  std::vector<VehicleId> clear();

  // Whether it is one of the patrols, and no player has taken it.
  bool is_patrol(VehicleId vehicle) const;
  void describe(const Muster& muster, SalvageStatus& status) const;
  const Manifest& manifest() const { return manifest_; }
  const Revival& revival() const { return revival_; }
  const Squad& squad() const { return squad_; }
  const Team& team() const { return team_; }

 private:
  void post_patrol(const Beat& beat, Random& random);
  std::vector<const VehicleState*> intruders(const Muster& muster) const;
  std::vector<Threat> threats() const;

  Authority& authority_;
  const World& world_;
  const SalvagePlan& plan_;
  Manifest manifest_;
  Revival revival_;
  Squad squad_;
  Team team_;
  std::vector<VehicleId> guards_;  // the patrols' vehicles, whoever has them now
};

}  // namespace switchback
