// A card with the friction circle of each wheel, as seen from above with the nose up.
#pragma once

#include <imgui.h>

#include "client/desktop/tools/physics/reading.h"

namespace switchback::desktop::physics {

inline constexpr float kCirclesCardWidth = 122;

// `corner` is its bottom left. For a vehicle with no wheels it draws nothing.
void draw_circles_card(ImVec2 corner, const Reading& reading);

}  // namespace switchback::desktop::physics
