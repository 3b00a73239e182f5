// Who is in each vehicle, and where that is written.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "client/desktop/scene/fleet.h"

namespace switchback::desktop {

struct CrewTag {
  Vec3 point;  // just over the roof
  std::string names;
  Color color;  // the vehicle's paint
};

// One for each posed vehicle with someone in it, but for `own`.
std::vector<CrewTag> crew_tags(const World& world, const Fleet& fleet,
                               std::span<const PlayerView> players, VehicleId own);

}  // namespace switchback::desktop
