// The ground that people drive on, and that plants and rocks therefore leave free.
#pragma once

#include <vector>

#include "common/level/level.h"

namespace switchback::desktop {

// All that lies within `radius` of a line.
struct Clearing {
  Vec2 from;
  Vec2 to;
  double radius = 0;
  bool grassy = false;  // grass may grow there

  // Negative inside it.
  double distance_to(Vec2 at) const;
};

// Of routes, trails, spawn points and the way out of them, starting grids and the paths of movers.
std::vector<Clearing> clearings_of(const Level& level);

}  // namespace switchback::desktop
