// A round's cargo: where each is, and when it is home.
#pragma once

#include <span>
#include <vector>

#include "common/sim/world.h"
#include "server/modes/salvage/crew_roster.h"
#include "server/modes/salvage/salvage_plan.h"

namespace switchback {

class Authority;

struct Cargo {
  const CargoSite* site = nullptr;
  VehicleId vehicle = kNoVehicle;
  VehicleId holder = kNoVehicle;
  bool delivered = false;
  Vec2 at;  // roughly, while it is carried
  // Seconds.
  double still_for = 0;
  double abandoned_for = 0;              // in a claw whose driver is gone or idle
  double withheld_for = 0;               // by a player who brings it no nearer to home
  double min_distance_home = Box::kFar;  // m, so far
};

class CargoTracker {
 public:
  // Puts each at its site. Both outlive it.
  CargoTracker(Authority& authority, const SalvagePlan& plan);

  // Once a tick. Returns how many came home in it.
  int update(const CrewRoster& roster);
  // Takes one that lies where it cannot be reached back to its site.
  void recall(const Cargo& cargo);
  // Takes what is left out of the world.
  void clear();

  std::span<const Cargo> all() const { return cargo_; }
  bool is_all_home() const;
  // Both are null if there is none.
  const Cargo* held_by(VehicleId vehicle) const;
  const Cargo* nearest_lying(Vec2 to, std::span<const Cargo* const> excluded = {}) const;
  // The route that is switched on for someone who is after a cargo, or carries it. Null if none is.
  const LeadRoute* route_for(const Cargo& cargo) const;

 private:
  void put(Cargo& cargo, Vec2 at);
  void find_holders();
  void follow_carried(Cargo& cargo, const VehicleState& vehicle, const CrewRoster& roster);
  bool is_withheld(Cargo& cargo, const VehicleState& vehicle, const CrewRoster& roster) const;

  Authority& authority_;
  const SalvagePlan& plan_;
  std::vector<Cargo> cargo_;
  std::vector<LeadRoute> backward_;  // each of the plan's routes
};

}  // namespace switchback
