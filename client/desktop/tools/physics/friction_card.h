// A card with the friction circle of each wheel, as seen from above with the nose up.
#pragma once

#include <imgui.h>

#include "common/sim/step_trace.h"

namespace switchback::desktop::physics {

inline constexpr float kFrictionCardWidth = 122;

// `corner` is its bottom left. For a vehicle with no wheels it draws nothing.
void draw_friction_card(ImVec2 corner, const VehicleTrace& vehicle, double dt);

}  // namespace switchback::desktop::physics
