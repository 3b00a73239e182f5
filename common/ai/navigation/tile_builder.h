// Builds one tile of a navigation mesh, with Recast.
#pragma once

#include <cstdint>

#include "common/ai/navigation/nav_agent.h"
#include "common/ai/navigation/nav_geometry.h"
#include "common/core/bytes.h"

namespace switchback {

// Rises whenever the same level and agent would give other bytes.
inline constexpr std::uint8_t kTileVersion = 3;

// In Detour's format. Empty where the vehicle can be nowhere.
Bytes build_tile(const NavGeometry& geometry, const NavAgent& agent, TileIndex tile);

// What that takes; see PlanningBudget.
int effort_of_tile(const NavGeometry& geometry, const NavAgent& agent, TileIndex tile);

// A polygon's area number stands for the cost of a meter in it.
double cost_of_area(int area);

}  // namespace switchback
