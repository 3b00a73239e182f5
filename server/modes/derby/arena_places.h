// Where a derby stands its vehicles: at the start, back in the arena, and out of it.
#pragma once

#include <cstddef>
#include <vector>

#include "common/sim/world.h"
#include "server/modes/derby/arena.h"

namespace switchback {

// For vehicles of a radius: evenly around the arena and facing its middle, in as many rings as it
// takes. There are fewer than `count` if the arena has no room for so many.
std::vector<Placement> starting_places(const Arena& arena, std::size_t count, double radius);

// Free ground near the vehicle, and well inside the arena's wall.
Placement place_in_arena(const World& world, const Arena& arena, const VehicleState& vehicle);

// Whether a vehicle at a point is in the arena, or can reach into it.
bool reaches_into(const Arena& arena, const VehicleSpec& spec, Vec2 at);

// Free ground out of reach of the arena, or if the level has none, the farthest from its middle.
Placement place_away_from_arena(const World& world, const Arena& arena,
                                const VehicleState& vehicle);

}  // namespace switchback
