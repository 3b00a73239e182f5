// Who is at a wheel in one tick of salvage.
#pragma once

#include <cstddef>
#include <map>
#include <vector>

#include "common/core/ids.h"

namespace switchback {

struct CrewRoster {
  std::vector<VehicleId> players;
  std::vector<VehicleId> active;               // those of the players who are not idle
  std::map<VehicleId, std::size_t> teammates;  // each with its index among the opponents
  std::vector<VehicleId> crew;                 // all of those, and their wrecks; the players' first
};

}  // namespace switchback
