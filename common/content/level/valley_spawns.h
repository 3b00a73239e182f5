// Where vehicles start in a valley, and what is parked there.
#pragma once

#include <vector>

#include "common/level/level.h"

namespace switchback {

// The level yard beside the road's start, in meters.
inline constexpr Vec2 kYardFromStart{0, 32};
inline constexpr Vec2 kYardHalfSize{22, 12};  // with a half circle more at each end

// Those for any vehicle come first, and are on the road, whose points are 4 m apart.
std::vector<SpawnPoint> valley_spawns(const Route& road);

std::vector<ParkedVehicle> valley_parked(Vec2 yard);

}  // namespace switchback
