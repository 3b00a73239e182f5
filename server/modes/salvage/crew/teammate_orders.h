// What a teammate is told in each tick.
#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "common/sim/world.h"
#include "server/modes/salvage/radio.h"
#include "server/modes/salvage/salvage_plan.h"

namespace switchback {

struct Threat {
  VehicleId patrol = kNoVehicle;  // it is in the world
  Alertness alertness = Alertness::kCalm;
  double sight = 0;  // m
};

struct TeammateOrders {
  const VehicleState* captain = nullptr;  // whom it keeps with: a player, or else a hauler
  std::size_t rank = 0;                   // among those who keep with that one
  std::span<const VehicleId> players;     // it makes room for each
  std::span<const Threat> threats;
  std::vector<Area> taken;  // the posts of other teammates

  const LeadRoute* route = nullptr;     // that is switched on for it
  const VehicleState* cargo = nullptr;  // that it is to bring home
  Area home;

  const VehicleState* wreck = nullptr;  // that it is to revive
  bool may_throw = false;               // a repair pack
};

}  // namespace switchback
