// Mouse events over the world, where no widget of Dear ImGui's takes them.
#pragma once

#include <SDL_events.h>
#include <imgui.h>

#include <optional>

#include "client/desktop/camera/camera_rig.h"

namespace switchback::desktop {

// In radians to the right and up, if the event is a drag over the world.
inline std::optional<Vec2> mouse_drag(const SDL_Event& event) {
  constexpr double kDragRate = 0.004;  // radians for each unit that the pointer moves
  if (event.type != SDL_MOUSEMOTION || event.motion.state == 0) return std::nullopt;
  if (ImGui::GetIO().WantCaptureMouse) return std::nullopt;
  return Vec2{kDragRate * event.motion.xrel, -kDragRate * event.motion.yrel};
}

// A drag turns the camera, and the wheel zooms it.
inline void move_camera_by_mouse(const SDL_Event& event, CameraRig& rig) {
  if (const std::optional<Vec2> drag = mouse_drag(event)) rig.turn(*drag);
  if (event.type == SDL_MOUSEWHEEL && !ImGui::GetIO().WantCaptureMouse) rig.zoom(event.wheel.y);
}

}  // namespace switchback::desktop
