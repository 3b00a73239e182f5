// The part of a level that its scenery is about.
#pragma once

#include "common/core/box.h"
#include "common/level/level.h"

namespace switchback {

// Around the spawn points and all but the outermost vertices, which may be a backdrop. The level
// must have scenery.
Box central_bounds(const Level& level);

}  // namespace switchback
