// Mouse events over the world, where no widget of Dear ImGui's takes them.
#pragma once

#include <optional>

#include "common/core/vec.h"

union SDL_Event;

namespace switchback::desktop {

class CameraRig;

// In radians to the right and up, if the event is a drag over the world.
std::optional<Vec2> mouse_drag(const SDL_Event& event);
// A drag turns the camera, and the wheel zooms it.
void move_camera_by_mouse(const SDL_Event& event, CameraRig& rig);

}  // namespace switchback::desktop
