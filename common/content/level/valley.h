// Generates a valley: a ring of hills around a rolling floor, a closed road, water and a jump.
#pragma once

#include <cstdint>

#include "common/level/level.h"

namespace switchback {

// Indices into the level's surfaces. The rest of the ground has surface 0.
struct ValleySurfaces {
  std::uint8_t road = 0;
  std::uint8_t dirt = 0;
  std::uint8_t mud = 0;
  std::uint8_t rock = 0;
};

// Fills in the terrain, the water, the spawn points, the parked vehicles and the routes "road" and
// "jump". A seed gives the same bits on every machine.
Level generate_valley(std::uint64_t seed, const ValleySurfaces& surfaces);

}  // namespace switchback
