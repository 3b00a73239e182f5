// A round of salvage over the world: the objective, and marks on cargo, home and wrecks.
#pragma once

#include <vector>

#include "client/desktop/hud/minimap.h"
#include "client/desktop/vehicles/vehicle_visuals.h"
#include "proto/messages/salvage.h"

namespace switchback::desktop::ui {

// A round as one frame sees it.
struct SalvageMoment {
  const SalvageStatus& status;
  const World& world;
  const VehicleVisuals& visuals;
  const View& view;
  const PosedVehicle* followed = nullptr;  // whom the camera follows
  double time = 0;                         // s from the start
  double time_left = 0;                    // s to the status's end
};

void draw_salvage(const SalvageMoment& moment);
std::vector<MapMark> map_marks(const SalvageStatus& status, const VehicleVisuals& visuals);

}  // namespace switchback::desktop::ui
