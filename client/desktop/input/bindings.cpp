#include "client/desktop/input/bindings.h"

#include <SDL_gamecontroller.h>
#include <SDL_scancode.h>

#include <utility>

#include "common/core/scalar.h"

namespace switchback::desktop {
namespace {

using enum Action;

constexpr auto kKeys = std::to_array<std::pair<int, Action>>({
    {SDL_SCANCODE_W, kForward},
    {SDL_SCANCODE_UP, kForward},
    {SDL_SCANCODE_S, kBackward},
    {SDL_SCANCODE_DOWN, kBackward},
    {SDL_SCANCODE_A, kLeft},
    {SDL_SCANCODE_LEFT, kLeft},
    {SDL_SCANCODE_D, kRight},
    {SDL_SCANCODE_RIGHT, kRight},
    {SDL_SCANCODE_SPACE, kHandbrake},
    {SDL_SCANCODE_LSHIFT, kClutch},
    {SDL_SCANCODE_PAGEUP, kRise},
    {SDL_SCANCODE_PAGEDOWN, kSink},
    {SDL_SCANCODE_E, kShiftUp},
    {SDL_SCANCODE_Q, kShiftDown},
    {SDL_SCANCODE_F, kFlip},
    {SDL_SCANCODE_R, kReset},
    {SDL_SCANCODE_G, kToggleGhosts},
    {SDL_SCANCODE_B, kResync},
    {SDL_SCANCODE_N, kToggleNetwork},
    {SDL_SCANCODE_TAB, kWatchNext},
    {SDL_SCANCODE_T, kChat},
    {SDL_SCANCODE_F11, kFullscreen},
    {SDL_SCANCODE_ESCAPE, kQuit},
    {SDL_SCANCODE_J, kAimLeft},
    {SDL_SCANCODE_L, kAimRight},
    {SDL_SCANCODE_I, kAimUp},
    {SDL_SCANCODE_K, kAimDown},
    {SDL_SCANCODE_H, kHitch},
    {SDL_SCANCODE_X, kRope},
    {SDL_SCANCODE_V, kLeaveOrEnter},
    {SDL_SCANCODE_C, kNextSeat},
    {SDL_SCANCODE_Z, kCallVehicle},
    {SDL_SCANCODE_M, kMute},
    {SDL_SCANCODE_P, kTogglePhysics},
    {SDL_SCANCODE_U, kToggleTuning},
    {SDL_SCANCODE_O, kSwitchCorrection},
    {SDL_SCANCODE_F1, kHelp},
    {SDL_SCANCODE_F2, kNextCamera},
    {SDL_SCANCODE_RETURN, kFire},
    {SDL_SCANCODE_LCTRL, kFire},
    {SDL_SCANCODE_1, kArmDown},
    {SDL_SCANCODE_2, kArmUp},
    {SDL_SCANCODE_3, kNextArm},
    {SDL_SCANCODE_4, kTurnLoad},
    {SDL_SCANCODE_COMMA, kTwistLeft},
    {SDL_SCANCODE_PERIOD, kTwistRight},
    {SDL_SCANCODE_Y, kLock},
    {SDL_SCANCODE_RSHIFT, kBoost},
    {SDL_SCANCODE_RCTRL, kJump},
    {SDL_SCANCODE_5, kButton1},
    {SDL_SCANCODE_6, kButton2},
    {SDL_SCANCODE_7, kButton3},
    {SDL_SCANCODE_8, kButton4},
    {SDL_SCANCODE_LEFTBRACKET, kModeLeft},
    {SDL_SCANCODE_RIGHTBRACKET, kModeRight},
    {SDL_SCANCODE_EQUALS, kModeUp},
    {SDL_SCANCODE_MINUS, kModeDown},
});

constexpr auto kPadButtons = std::to_array<std::pair<int, Action>>({
    {SDL_CONTROLLER_BUTTON_A, kHandbrake},
    {SDL_CONTROLLER_BUTTON_B, kFlip},
    {SDL_CONTROLLER_BUTTON_X, kClutch},
    {SDL_CONTROLLER_BUTTON_Y, kNextCamera},
    {SDL_CONTROLLER_BUTTON_LEFTSHOULDER, kShiftDown},
    {SDL_CONTROLLER_BUTTON_RIGHTSHOULDER, kShiftUp},
    {SDL_CONTROLLER_BUTTON_BACK, kReset},
    {SDL_CONTROLLER_BUTTON_START, kQuit},
    {SDL_CONTROLLER_BUTTON_LEFTSTICK, kFire},
    {SDL_CONTROLLER_BUTTON_RIGHTSTICK, kWatchNext},
    {SDL_CONTROLLER_BUTTON_DPAD_UP, kNextSeat},
    {SDL_CONTROLLER_BUTTON_DPAD_DOWN, kLeaveOrEnter},
    {SDL_CONTROLLER_BUTTON_DPAD_LEFT, kHitch},
    {SDL_CONTROLLER_BUTTON_DPAD_RIGHT, kRope},
});

Binding on_axis(Action action, DeviceKind kind, int axis, int full) {
  return {action, {{kind, ControlType::kAxis, axis}, 0, full}};
}

// The two halves of an axis are apart, and a whole axis covers both.
bool overlap(const InputSource& a, const InputSource& b) {
  return a.control == b.control && (a.full == b.full || a.rest != 0 || b.rest != 0);
}

}  // namespace

Bindings default_bindings() {
  constexpr DeviceKind kPad = DeviceKind::kGamepad;
  // Wheels agree on their first axis, but not on their pedals or buttons.
  Bindings bindings{{on_axis(kLeft, DeviceKind::kJoystick, 0, -1),
                     on_axis(kRight, DeviceKind::kJoystick, 0, 1),
                     on_axis(kForward, kPad, SDL_CONTROLLER_AXIS_TRIGGERRIGHT, 1),
                     on_axis(kBackward, kPad, SDL_CONTROLLER_AXIS_TRIGGERLEFT, 1),
                     on_axis(kLeft, kPad, SDL_CONTROLLER_AXIS_LEFTX, -1),
                     on_axis(kRight, kPad, SDL_CONTROLLER_AXIS_LEFTX, 1),
                     on_axis(kAimLeft, kPad, SDL_CONTROLLER_AXIS_RIGHTX, -1),
                     on_axis(kAimRight, kPad, SDL_CONTROLLER_AXIS_RIGHTX, 1),
                     on_axis(kAimUp, kPad, SDL_CONTROLLER_AXIS_RIGHTY, -1),
                     on_axis(kAimDown, kPad, SDL_CONTROLLER_AXIS_RIGHTY, 1)}};
  for (const auto& [key, action] : kKeys) bindings.list.push_back({action, {{.code = key}}});
  for (const auto& [button, action] : kPadButtons) {
    bindings.list.push_back({action, {{kPad, ControlType::kButton, button}}});
  }
  return bindings;
}

bool is_trigger(const Control& control) {
  return control.kind == DeviceKind::kGamepad && control.type == ControlType::kAxis &&
         control.code >= SDL_CONTROLLER_AXIS_TRIGGERLEFT;
}

std::vector<InputSource> Bindings::sources(Action action, DeviceKind kind) const {
  std::vector<InputSource> found;
  for (const Binding& each : list) {
    if (each.action == action && each.source.control.kind == kind) found.push_back(each.source);
  }
  return found;
}

std::optional<Action> Bindings::bind(Action action, DeviceKind kind, std::size_t slot,
                                     const std::optional<InputSource>& source) {
  std::vector<Binding> kept;
  std::optional<Action> taken_from;
  std::size_t count = 0;
  for (const Binding& each : list) {
    if (each.action == action && each.source.control.kind == kind && count++ == slot) {
      if (source) kept.push_back({action, *source});
    } else if (!source || !overlap(each.source, *source)) {
      kept.push_back(each);
    } else if (each.action != action) {
      taken_from = each.action;
    }
  }
  if (source && count <= slot) kept.push_back({action, *source});
  list = std::move(kept);
  return taken_from;
}

double Bindings::amount(const Binding& binding, double position) const {
  const InputSource& source = binding.source;
  const double travel = (position - source.rest) / (source.full - source.rest);
  if (source.control.type != ControlType::kAxis) return travel;
  const auto beyond = [](double dead_zone, double share) {
    return saturate((share - dead_zone) / (1 - dead_zone));
  };
  const bool steers = binding.action == kLeft || binding.action == kRight;
  if (is_trigger(source.control)) return beyond(axes.trigger_dead_zone, travel);
  if (source.control.kind == DeviceKind::kGamepad) {
    // A stick is short, so its middle steers finely.
    const double share = beyond(axes.stick_dead_zone, travel);
    return steers ? square(share) : share;
  }
  if (source.rest != 0) return beyond(axes.pedal_dead_zone, travel);
  return saturate(beyond(axes.wheel_dead_zone, travel) / (steers ? axes.wheel_lock : 1));
}

}  // namespace switchback::desktop
