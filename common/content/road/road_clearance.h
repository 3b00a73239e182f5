// How roads keep out of each other's way, and their own.
#pragma once

#include <span>

#include "common/content/road/road_layout.h"

namespace switchback {

// Marks as a bridge what passes over another stretch, and finds the room at each side of every
// section. False, with nothing done, if the roads are too crowded to do so quickly.
bool find_bridges_and_room(std::span<RoadLayout> roads);

}  // namespace switchback
