// Plans what lies beside a road from its bends, as the designer of a track would.
#pragma once

#include "common/content/road/road_layout.h"

namespace switchback {

// Fills in the sections' speeds, and all of their sides but the room, which it keeps within.
void plan_roadsides(RoadLayout& road);

}  // namespace switchback
