// Who is in each vehicle, and where that is written.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "client/desktop/vehicles/vehicle_visuals.h"

namespace switchback::desktop {

struct NameTag {
  Vec3 point;  // just over the roof
  std::string names;
  Color color;  // the vehicle's paint
};

// One for each posed vehicle with someone in it, but for `own`.
std::vector<NameTag> name_tags(const World& world, const VehicleVisuals& visuals,
                               std::span<const PlayerView> players, VehicleId own);

}  // namespace switchback::desktop
