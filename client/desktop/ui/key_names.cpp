#include "client/desktop/ui/key_names.h"

#include <SDL_gamecontroller.h>
#include <SDL_keyboard.h>
#include <imgui.h>

#include "client/desktop/control/controls.h"
#include "client/desktop/control/gesture_text.h"
#include "client/desktop/ui/words.h"

namespace switchback::desktop::ui {
namespace {

// Clockwise from up.
std::string arrow(std::size_t side) {
  constexpr auto kArrows = std::to_array<std::string_view>(
      {"controls.name.up", "controls.name.right", "controls.name.down", "controls.name.left"});
  return tr(kArrows[side]);
}

void*& shown_controls() { return ImGui::GetIO().BackendLanguageUserData; }

std::string keyboard_name(const Gesture& gesture) {
  const auto key = static_cast<SDL_Scancode>(gesture.control.code);
  if (key == SDL_SCANCODE_ESCAPE) return "Esc";
  if (key == SDL_SCANCODE_SPACE) return tr("controls.name.space");
  if (key == SDL_SCANCODE_LSHIFT) return "Shift";
  constexpr std::array kArrowKeys{SDL_SCANCODE_UP, SDL_SCANCODE_RIGHT, SDL_SCANCODE_DOWN,
                                  SDL_SCANCODE_LEFT};
  for (std::size_t side = 0; side < kArrowKeys.size(); ++side) {
    if (key == kArrowKeys[side]) return arrow(side);
  }
  const std::string printed = SDL_GetKeyName(SDL_GetKeyFromScancode(key));
  return printed.empty() ? gesture_text(gesture) : printed;
}

// As on an Xbox pad, whose layout SDL gives to all.
std::string pad_name(const Gesture& gesture) {
  const int code = gesture.control.code;
  if (is_trigger(gesture.control)) return code == SDL_CONTROLLER_AXIS_TRIGGERLEFT ? "LT" : "RT";
  if (gesture.control.part == Part::kAxis) {
    const std::size_t side =
        code % 2 == 0 ? (gesture.full > 0 ? 1 : 3) : (gesture.full > 0 ? 2 : 0);
    return (code < SDL_CONTROLLER_AXIS_RIGHTX ? "LS " : "RS ") + arrow(side);
  }
  constexpr auto kButtons = std::to_array<std::string_view>(
      {"A", "B", "X", "Y", "Back", "Guide", "Start", "LS", "RS", "LB", "RB"});
  constexpr auto kPadSides = std::to_array<std::size_t>({0, 2, 3, 1});
  const auto index = static_cast<std::size_t>(code);
  if (index < kButtons.size()) return std::string(kButtons[index]);
  if (code > SDL_CONTROLLER_BUTTON_DPAD_RIGHT) return gesture_text(gesture);
  return tr("controls.name.dpad", arrow(kPadSides[index - SDL_CONTROLLER_BUTTON_DPAD_UP]));
}

}  // namespace

KeyNames::KeyNames(Controls& controls) : controls_(&controls) { shown_controls() = controls_; }

KeyNames::~KeyNames() {
  if (shown_controls() == controls_) shown_controls() = nullptr;
}

std::string key_name(Action action) {
  const auto* controls = static_cast<const Controls*>(shown_controls());
  const Bindings defaults = controls == nullptr ? default_bindings() : Bindings{};
  const Bindings& bindings = controls == nullptr ? defaults : controls->bindings();
  for (const DeviceKind kind :
       {controls == nullptr ? DeviceKind::kKeyboard : controls->in_use(), DeviceKind::kKeyboard,
        DeviceKind::kGamepad, DeviceKind::kJoystick}) {
    const std::vector<Gesture> gestures = bindings.gestures(action, kind);
    if (!gestures.empty()) return gesture_name(gestures.front());
  }
  return tr("controls.name.none");
}

std::string gesture_name(const Gesture& gesture) {
  const Control& control = gesture.control;
  if (control.kind == DeviceKind::kKeyboard) return keyboard_name(gesture);
  if (control.kind == DeviceKind::kGamepad) return pad_name(gesture);
  if (control.part == Part::kButton) return tr("controls.name.button", control.code);
  if (control.part == Part::kHat) {
    return tr("controls.name.hat", control.code / 4,
              arrow(static_cast<std::size_t>(control.code % 4)));
  }
  if (gesture.rest != 0) return tr("controls.name.pedal", control.code);
  return tr("controls.name.axis", control.code, gesture.full < 0 ? "-" : "+");
}

}  // namespace switchback::desktop::ui
