// The color of a level on a map.
#pragma once

#include "common/level/level.h"

namespace switchback::desktop {

// In sRGB, of the square of side `cell` around a point: its surfaces, or water by its depth, with
// hills lit from the northwest. Beyond the level it is dark.
Vec3 map_color(const Level& level, Vec2 at, double cell);

}  // namespace switchback::desktop
