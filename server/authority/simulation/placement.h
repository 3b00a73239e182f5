// Puts the level's vehicles and players' vehicles into the world, clear of each other.
#pragma once

#include <cstddef>
#include <optional>
#include <vector>

#include "common/core/error_code.h"
#include "server/authority/simulation/simulation.h"

namespace switchback {

// Throws InputError if the level has no room for them.
void park_level_vehicles(Simulation& simulation);
// Why a player cannot start with an offer, if there is a reason.
std::optional<Reason> check_offer(const Simulation& simulation, const Offer& offer);
// For an offer that passes that check. The first is the one to sit in: a vehicle with no seat comes
// hitched behind a tug. There are none if the level has no room.
std::vector<VehicleId> spawn_offer(Simulation& simulation, const Offer& offer);

struct SeparationOutcome {
  std::size_t moved = 0;
  std::size_t without_room = 0;
};
// Moves each vehicle that the coming tick's commands have put inside another, before a step can
// throw them apart. Whichever was there first stays.
SeparationOutcome separate_placed_vehicles(Simulation& simulation);

}  // namespace switchback
