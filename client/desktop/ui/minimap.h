// A round map of the surroundings, beside the dial. Up is where the camera looks.
#pragma once

#include <span>

#include "client/desktop/scene/fleet.h"
#include "client/desktop/ui/theme.h"

namespace switchback::desktop::ui {

struct MapMark {
  Vec2 at;
  ImU32 ink = kInk;
};

// It centers on `subject`, or on the camera when that is not shown. Players and marks beyond it are
// on its rim.
void draw_minimap(const World& world, const Fleet& fleet, std::span<const PlayerView> players,
                  VehicleId subject, const View& view, std::span<const MapMark> marks = {});

}  // namespace switchback::desktop::ui
