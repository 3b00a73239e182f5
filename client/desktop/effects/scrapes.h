// Finds where a chassis grinds along something. A state tells only that it touches.
#pragma once

#include <vector>

#include "client/desktop/scene/shown_tick.h"

namespace switchback::desktop {

struct Scrape {
  Vec3 position;
  double force = 0;         // from 0 at a walking pace to 1
  bool on_terrain = false;  // as opposed to a solid or a vehicle
};

// At the corners of the vehicle's box. Props, such as crates, make none.
std::vector<Scrape> scrapes_of(const ShownTick& shown, const VehicleState& vehicle);

}  // namespace switchback::desktop
