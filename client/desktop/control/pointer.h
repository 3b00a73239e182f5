// The mouse, for as long as Dear ImGui has no use for it.
#pragma once

#include <optional>

#include "common/core/vec.h"

union SDL_Event;

namespace switchback::desktop {

class CameraRig;

// In radians to the right and up, if the event is a drag over the world.
std::optional<Vec2> drag_of(const SDL_Event& event);
// A drag turns the camera, and the wheel zooms it.
void point_camera(const SDL_Event& event, CameraRig& rig);

}  // namespace switchback::desktop
