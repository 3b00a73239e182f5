// Checkpoints and a starting grid for a route that has none.
#pragma once

#include <cstddef>

#include "common/level/level.h"
#include "common/level/racetrack.h"

namespace switchback {

inline constexpr double kGridStep = 8;  // m along the track, from each place to the next

// The nth place of a staggered grid whose pole position is just behind `station`.
SpawnPoint grid_place(const Racetrack& track, double station, std::size_t place);

// A closed route starts at its first point, and an open one far enough along to hold the grid.
Course lay_out_course(const Route& route);

}  // namespace switchback
