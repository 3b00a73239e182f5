#include "client/desktop/control/action.h"

#include <SDL_scancode.h>

#include <array>
#include <utility>

namespace switchback::desktop {
namespace {

constexpr auto kBindings = std::to_array<std::pair<int, Action>>({
    {SDL_SCANCODE_UP, Action::kForward},      {SDL_SCANCODE_W, Action::kForward},
    {SDL_SCANCODE_DOWN, Action::kBackward},   {SDL_SCANCODE_S, Action::kBackward},
    {SDL_SCANCODE_LEFT, Action::kLeft},       {SDL_SCANCODE_A, Action::kLeft},
    {SDL_SCANCODE_RIGHT, Action::kRight},     {SDL_SCANCODE_D, Action::kRight},
    {SDL_SCANCODE_SPACE, Action::kHandbrake}, {SDL_SCANCODE_LSHIFT, Action::kClutch},
    {SDL_SCANCODE_PAGEUP, Action::kRise},     {SDL_SCANCODE_PAGEDOWN, Action::kSink},
    {SDL_SCANCODE_E, Action::kShiftUp},       {SDL_SCANCODE_Q, Action::kShiftDown},
    {SDL_SCANCODE_F, Action::kFlip},          {SDL_SCANCODE_R, Action::kReset},
    {SDL_SCANCODE_G, Action::kToggleGhosts},  {SDL_SCANCODE_B, Action::kResync},
    {SDL_SCANCODE_N, Action::kToggleNetwork}, {SDL_SCANCODE_TAB, Action::kWatchNext},
    {SDL_SCANCODE_T, Action::kChat},          {SDL_SCANCODE_F11, Action::kFullscreen},
    {SDL_SCANCODE_ESCAPE, Action::kQuit},     {SDL_SCANCODE_J, Action::kAimLeft},
    {SDL_SCANCODE_L, Action::kAimRight},      {SDL_SCANCODE_I, Action::kAimUp},
    {SDL_SCANCODE_K, Action::kAimDown},       {SDL_SCANCODE_H, Action::kHitch},
    {SDL_SCANCODE_X, Action::kRope},          {SDL_SCANCODE_V, Action::kLeaveOrEnter},
    {SDL_SCANCODE_C, Action::kNextSeat},      {SDL_SCANCODE_Z, Action::kCallVehicle},
    {SDL_SCANCODE_M, Action::kMute},          {SDL_SCANCODE_P, Action::kTogglePhysics},
    {SDL_SCANCODE_U, Action::kToggleTuning},
});

// A role borrows the keys of what it has no use for.
Action as_used_by(Role role, Action action) {
  const bool flies = role == Role::kPilot || role == Role::kFreeCamera;
  if (flies && action == Action::kHandbrake) return Action::kRise;
  if (flies && action == Action::kClutch) return Action::kSink;
  if (flies || role == Role::kHover) {
    if (action == Action::kShiftDown) return Action::kStrafeLeft;
    if (action == Action::kShiftUp) return Action::kStrafeRight;
  }
  if (role == Role::kGunner) {
    if (action == Action::kForward) return Action::kAimUp;
    if (action == Action::kBackward) return Action::kAimDown;
    if (action == Action::kLeft) return Action::kAimLeft;
    if (action == Action::kRight) return Action::kAimRight;
  }
  return action;
}

}  // namespace

std::optional<Action> action_of(int scancode, Role role) {
  for (const auto& [key, action] : kBindings) {
    if (key == scancode) return as_used_by(role, action);
  }
  return std::nullopt;
}

}  // namespace switchback::desktop
