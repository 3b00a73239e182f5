// A round map of the surroundings, beside the dial. Up is where the camera looks.
#pragma once

#include <span>

#include "client/desktop/ui/theme.h"
#include "client/desktop/vehicles/vehicle_visuals.h"

namespace switchback::desktop::ui {

struct MapMark {
  Vec2 at;
  ImU32 color = kTextColor;
};

// It centers on `followed`, or on the camera when that is not shown. Players and marks beyond it
// are on its rim.
void draw_minimap(const World& world, const VehicleVisuals& visuals,
                  std::span<const PlayerView> players, VehicleId followed, const View& view,
                  std::span<const MapMark> marks = {});

}  // namespace switchback::desktop::ui
