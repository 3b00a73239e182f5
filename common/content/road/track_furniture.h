// What stands at single places along a dressed road: braking boards, and at a race's start its grid
// boxes, gantry and grandstand.
#pragma once

#include "common/content/road/road_layout.h"

namespace switchback {

// After the level's course has been laid out, if it has one.
void add_track_furniture(const RoadLayout& road, Level& level);

}  // namespace switchback
