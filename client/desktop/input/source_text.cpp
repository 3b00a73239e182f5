#include "client/desktop/input/source_text.h"

#include <SDL_gamecontroller.h>
#include <SDL_keyboard.h>
#include <fmt/core.h>

namespace switchback::desktop {
namespace {

constexpr auto kHatSides = std::to_array<std::string_view>({"up", "right", "down", "left"});
constexpr int kJoystickCodes = 256;  // SDL's events number each part in a byte

std::string key_text(int code) {
  const char* name = SDL_GetScancodeName(static_cast<SDL_Scancode>(code));
  // Some keys have no name, and some share one.
  return SDL_GetScancodeFromName(name) == code ? name : fmt::format("key {}", code);
}

std::string pad_text(const InputSource& source) {
  const Control& control = source.control;
  if (control.type == ControlType::kButton) {
    return SDL_GameControllerGetStringForButton(
        static_cast<SDL_GameControllerButton>(control.code));
  }
  std::string axis =
      SDL_GameControllerGetStringForAxis(static_cast<SDL_GameControllerAxis>(control.code));
  if (is_trigger(control)) return axis;
  return (source.full < 0 ? "-" : "+") + axis;
}

// Every source that a kind of device can have.
std::vector<InputSource> all_sources(DeviceKind kind) {
  std::vector<InputSource> all;
  const auto add = [&](ControlType type, int first, int end, int rest = 0, int full = 1) {
    for (int code = first; code < end; ++code) all.push_back({{kind, type, code}, rest, full});
  };
  if (kind == DeviceKind::kKeyboard) {
    add(ControlType::kButton, 1, SDL_NUM_SCANCODES);
  } else if (kind == DeviceKind::kGamepad) {
    add(ControlType::kButton, 0, SDL_CONTROLLER_BUTTON_MAX);
    add(ControlType::kAxis, 0, SDL_CONTROLLER_AXIS_MAX);
    add(ControlType::kAxis, 0, SDL_CONTROLLER_AXIS_TRIGGERLEFT, 0, -1);
  } else {
    add(ControlType::kButton, 0, kJoystickCodes);
    add(ControlType::kHat, 0, 4 * kJoystickCodes);
    for (const int full : {-1, 1}) {
      for (const int rest : {0, -full}) add(ControlType::kAxis, 0, kJoystickCodes, rest, full);
    }
  }
  return all;
}

}  // namespace

std::string source_text(const InputSource& source) {
  const Control& control = source.control;
  if (control.kind == DeviceKind::kKeyboard) return key_text(control.code);
  if (control.kind == DeviceKind::kGamepad) return pad_text(source);
  if (control.type == ControlType::kButton) return fmt::format("button {}", control.code);
  if (control.type == ControlType::kHat) {
    return fmt::format("hat {} {}", control.code / 4,
                       kHatSides[static_cast<std::size_t>(control.code % 4)]);
  }
  return fmt::format("axis {} from {} to {}", control.code, source.rest, source.full);
}

std::optional<InputSource> parse_source(DeviceKind kind, const std::string& text) {
  if (const int key = SDL_GetScancodeFromName(text.c_str());
      kind == DeviceKind::kKeyboard && key != SDL_SCANCODE_UNKNOWN) {
    return InputSource{{.code = key}};
  }
  for (const InputSource& source : all_sources(kind)) {
    if (SDL_strcasecmp(source_text(source).c_str(), text.c_str()) == 0) return source;
  }
  return std::nullopt;
}

}  // namespace switchback::desktop
