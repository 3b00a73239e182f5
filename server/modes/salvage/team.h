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

// Who is at a wheel in this tick.
struct Muster {
  std::vector<VehicleId> players;
  std::map<VehicleId, std::size_t> teammates;  // each with its index among the opponents
  std::vector<VehicleId> crew;                 // all of those, and their wrecks; the players' first
};

class Team {
 public:
  // All of these outlive it.
  Team(Authority& authority, Theater& theater, const Manifest& manifest, Revival& revival,
       std::uint64_t seed);

  // Once a tick: drives the teammates, and passes on what they say.
  void update(const Muster& muster, std::span<const Threat> threats);

  // Those whom the others keep with: the players, or with none, the haulers.
  std::span<const VehicleId> captains() const { return captains_; }
  template <class Visit>
  void for_each(const Visit& visit) const {
    for (const auto& [vehicle, member] : members_) visit(vehicle, member.mate);
  }

 private:
  struct Member {
    Teammate mate;
    int packs = 0;
    const Cargo* cargo = nullptr;
    VehicleId wreck = kNoVehicle;
    Tick next_call = 0;
  };

  void enlist(const Muster& muster);
  void share_out_cargo(const Muster& muster);
  VehicleId wreck_for(const VehicleState& own, const Member& member, const Muster& muster) const;
  Briefing brief(const VehicleState& own, const Member& member, std::size_t turn) const;

  Authority& authority_;
  Theater& theater_;
  const World& world_;
  const SalvagePlan& plan_;
  const Manifest& manifest_;
  Revival& revival_;
  Random random_;
  std::map<VehicleId, Member> members_;
  std::vector<VehicleId> captains_;
};

}  // namespace switchback
