// The AI teammates of a round. It tells each whom to keep with, what to fetch and whom to revive.
#pragma once

#include <map>
#include <span>
#include <vector>

#include "common/ai/crew/teammate.h"
#include "common/core/random.h"
#include "server/modes/salvage/manifest.h"
#include "server/modes/salvage/revival.h"

namespace switchback {

CrewRole role_of(std::size_t opponent);

class Team {
 public:
  // All of these outlive it.
  Team(Authority& authority, Theater& theater, Manifest& manifest, Revival& revival,
       std::uint64_t seed);

  // Once a tick: drives the teammates, and passes on what they say.
  void update(const Muster& muster, std::span<const Threat> threats);

  // Those whom the others keep with: the active players, or with none, the haulers.
  std::span<const VehicleId> captains() const { return captains_; }
  template <class Visit>
  void for_each(const Visit& visit) const {
    for (const auto& [vehicle, member] : members_) visit(vehicle, member.mate);
  }

 private:
  struct Member {
    Teammate mate;
    int packs = 0;
    const Cargo* cargo = nullptr;  // that it hauls
    VehicleId wreck = kNoVehicle;
    Tick next_call = 0;
    const Cargo* showing = nullptr;  // the way to
    // Where a hauler last made way, and when.
    Vec2 mark;
    Tick marked_at = 0;
  };

  void enlist(const Muster& muster);
  bool leaves_lifting_to_players(const Muster& muster);
  void share_out_cargo(const Muster& muster);
  VehicleId wreck_for(const VehicleState& own, const Member& member, const Muster& muster) const;
  bool is_getting_nowhere(VehicleId hauler, Member& member) const;
  const Cargo* cargo_to_show(VehicleId captain, const Cargo* last) const;
  Briefing brief(const VehicleState& own, Member& member, std::size_t turn) const;

  Authority& authority_;
  Theater& theater_;
  const World& world_;
  const SalvagePlan& plan_;
  Manifest& manifest_;
  Revival& revival_;
  Random random_;
  std::map<VehicleId, Member> members_;
  std::vector<VehicleId> captains_;
  Tick lifted_at_;                     // when a player last held cargo, or else the round began
  std::vector<const Cargo*> shelved_;  // that a hauler could not get, until there is no other
};

}  // namespace switchback
