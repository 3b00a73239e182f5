// The AI teammates of a round. It tells each whom to keep with, what to fetch and whom to revive.
#pragma once

#include <map>
#include <span>
#include <vector>

#include "common/core/random.h"
#include "server/modes/mode.h"
#include "server/modes/salvage/cargo_tracker.h"
#include "server/modes/salvage/crew/teammate.h"
#include "server/modes/salvage/revival.h"

namespace switchback {

CrewRole role_of(std::size_t opponent);
void say_on_radio(const ModeContext& context, const RadioCall& call);

class Team {
 public:
  // All of these outlive it.
  Team(const ModeContext& context, const SalvagePlan& plan, TacticalMap& map,
       CargoTracker& cargo_tracker, Revival& revival, std::uint64_t seed);

  // Once a tick: drives the teammates, and passes on what they say.
  void update(const CrewRoster& roster, std::span<const Threat> threats);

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
    const Cargo* showing = nullptr;  // to which it shows the way
    // Where and when a hauler last made progress.
    Vec2 progress_place;
    Tick progress_at = 0;
  };

  void update_members(const CrewRoster& roster);
  bool leaves_lifting_to_players(const CrewRoster& roster);
  bool waits_for_players(const CrewRoster& roster);
  void ask_for_players(VehicleId hauler);
  void share_out_cargo(const CrewRoster& roster);
  VehicleId wreck_for(const VehicleState& own, const Member& member,
                      const CrewRoster& roster) const;
  bool is_getting_nowhere(VehicleId hauler, Member& member) const;
  const Cargo* cargo_to_show(VehicleId captain, const Cargo* last) const;
  TeammateOrders orders_for(const VehicleState& own, Member& member, std::size_t turn) const;

  const ModeContext& context_;
  TacticalMap& map_;
  const World& world_;
  const SalvagePlan& plan_;
  CargoTracker& cargo_;
  Revival& revival_;
  Random random_;
  std::map<VehicleId, Member> members_;
  std::vector<VehicleId> captains_;
  Tick lifted_at_;                         // when a player last held cargo, or else the round began
  std::vector<const Cargo*> unreachable_;  // that a hauler could not get, until there is no other
  bool players_took_part_ = false;
  Tick next_request_ = 0;  // for them to do so
};

}  // namespace switchback
