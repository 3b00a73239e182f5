// A round map of the surroundings, beside the dial. Up is where the camera looks.
#pragma once

#include <span>

#include "client/desktop/scene/fleet.h"

namespace switchback::desktop::ui {

// It centers on `subject`, or on the camera when that is not shown. Players beyond it are on its
// rim.
void draw_minimap(const World& world, const Fleet& fleet, std::span<const PlayerView> players,
                  VehicleId subject, const View& view);

}  // namespace switchback::desktop::ui
