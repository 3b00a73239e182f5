// Whether vehicles have room where they are put. The solver throws apart any that start inside
// each other.
#pragma once

#include <optional>

#include "common/sim/world.h"

namespace switchback {

// Whether two bodies reach more than a hand's breadth into each other. A stack does not, nor does
// a load in a truck's bed.
bool interpenetrate(const World& world, const VehicleState& a, const VehicleState& b);

// Whether a circle on the map is outside the bounding circle of every vehicle.
bool is_clear(const World& world, Vec2 at, double radius);

// As `find_spawn`, but nothing if the level is full.
std::optional<Placement> find_clear_spawn(const World& world, ModelId model);

// As `find_safe_place`, were the vehicle at another point.
Placement find_safe_place_near(const World& world, VehicleState vehicle, Vec2 at);

}  // namespace switchback
