// A round's cargo: where each is, and when it is home.
#pragma once

#include <span>
#include <vector>

#include "common/sim/world.h"
#include "proto/messages/salvage.h"

namespace switchback {

class Authority;

struct Cargo {
  const CargoSite* site = nullptr;
  VehicleId vehicle = kNoVehicle;
  VehicleId holder = kNoVehicle;
  bool delivered = false;
  Vec2 at;  // where it last lay
};

class Manifest {
 public:
  // Puts each at its site. Both outlive it.
  Manifest(Authority& authority, const SalvagePlan& plan);

  // Once a tick. Returns how many came home in it.
  int update();
  // Takes what is left out of the world.
  void clear();

  std::span<const Cargo> all() const { return cargo_; }
  bool is_all_home() const;
  bool has(VehicleId vehicle) const;
  // Both are null if there is none.
  const Cargo* held_by(VehicleId vehicle) const;
  const Cargo* nearest_lying(Vec2 to, std::span<const Cargo* const> but = {}) const;
  // The route that is switched on for someone who is after a cargo, or carries it. Null if none is.
  const LeadRoute* route_for(const Cargo& cargo) const;
  std::vector<CargoStatus> status() const;

 private:
  void put_at_site(Cargo& cargo);
  bool is_sunk(const VehicleState& vehicle) const;

  Authority& authority_;
  const SalvagePlan& plan_;
  std::vector<Cargo> cargo_;
  std::vector<LeadRoute> backward_;  // each of the plan's routes
};

MapPoint map_point(Vec2 at);

}  // namespace switchback
