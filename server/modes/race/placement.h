// Where a race stands its vehicles: on the grid, back on the track, and out of the way.
#pragma once

#include <cstddef>
#include <optional>
#include <set>

#include "common/level/racetrack.h"
#include "common/sim/world.h"

namespace switchback {

// The world's level has a course, and `track` is that course's.

// Hands out free places from the front. Past the course's own, more follow down the track.
class Grid {
 public:
  // The places before `first` are passed over.
  Grid(const World& world, const Racetrack& track, std::size_t first);

  // The vehicles in `leaving` are in nobody's way.
  Placement take(const VehicleState& vehicle, const std::set<VehicleId>& leaving);

 private:
  std::optional<SpawnPoint> place(std::size_t index) const;

  const World& world_;
  const Racetrack& track_;
  const std::vector<SpawnPoint>& places_;
  double last_station_;  // of the course's own places
  std::size_t next_;
};

// At a station, or as little behind it as others allow.
Placement place_on_track(const World& world, const Racetrack& track, const VehicleState& vehicle,
                         double station);
// Beside the track, for a vehicle that is on it.
std::optional<Placement> place_aside(const World& world, const Racetrack& track,
                                     const VehicleState& vehicle);

}  // namespace switchback
