// Where a derby stands its vehicles: at the start, back in the arena, and out of it.
#pragma once

#include <cstddef>
#include <optional>
#include <vector>

#include "common/sim/world.h"

namespace switchback {

// For vehicles of a radius: evenly around the arena and facing its middle, in as many rings as it
// takes. There are fewer than `count` if the arena has no room for so many.
std::vector<Placement> starting_places(const Arena& arena, std::size_t count, double radius);

// Free ground near the vehicle, and well inside the arena's wall.
Placement place_in_arena(const World& world, const Arena& arena, const VehicleState& vehicle);

// Free ground outside, for a vehicle that is in the arena or can reach into it. Nothing for any
// other, or if the level has no such ground.
std::optional<Placement> place_outside_arena(const World& world, const Arena& arena,
                                             const VehicleState& vehicle);

}  // namespace switchback
