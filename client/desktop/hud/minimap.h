// A round map of the surroundings, beside the dial. Up is where the camera looks.
#pragma once

#include "client/desktop/hud/hud.h"

namespace switchback::desktop::ui {

// It centers on the followed vehicle, or on a free camera. Players and markers beyond it are on its
// rim.
void draw_minimap(const HudFrame& frame, bool camera_is_free);

}  // namespace switchback::desktop::ui
