// Tells apart the floors at one point of the map, as in a tunnel or under a bridge.
#pragma once

#include <optional>

#include "common/sim/level_collision.h"
#include "common/world/command.h"

namespace switchback {

// The nearest floor at or below the position's height, or with no height, the topmost. From inside
// a solid, it is that solid's top. Nothing outside the level.
std::optional<double> find_floor(const LevelCollision& level, const Position& at);

// The floor that a placement means.
std::optional<double> find_floor(const LevelCollision& level, const Placement& placement);

}  // namespace switchback
