#include "client/desktop/ui/control_names.h"

#include <SDL_gamecontroller.h>
#include <SDL_keyboard.h>

#include "client/desktop/input/bindings_file.h"
#include "client/desktop/ui/translation.h"
#include "client/desktop/ui/ui_context.h"

namespace switchback::desktop::ui {
namespace {

using enum Action;

constexpr auto kDriving = std::array{kForward,     kBackward,  kLeft,   kRight, kBrake, kHandbrake,
                                     kShiftUp,     kShiftDown, kClutch, kRise,  kSink,  kStrafeLeft,
                                     kStrafeRight, kFlip,      kReset,  kBoost, kJump};

constexpr auto kSeats =
    std::array{kNextCamera, kAimLeft,   kAimRight,    kAimUp,   kAimDown, kWatchNext, kLeaveOrEnter,
               kNextSeat,   kLock,      kCallVehicle, kHitch,   kRope,    kFire,      kArmUp,
               kArmDown,    kTwistLeft, kTwistRight,  kNextArm, kTurnLoad};

constexpr auto kTools =
    std::array{kToggleNetwork, kToggleGhosts, kResync,  kSwitchCorrection, kTogglePhysics,
               kToggleTuning,  kChat,         kMute,    kFullscreen,       kHelp,
               kQuit,          kButton1,      kButton2, kButton3,          kButton4,
               kModeLeft,      kModeRight,    kModeUp,  kModeDown};

static_assert(kDriving.size() + kSeats.size() + kTools.size() == kActionCount);

// Clockwise from up.
std::string arrow(std::size_t side) {
  constexpr auto kArrows = std::to_array<std::string_view>(
      {"controls.name.up", "controls.name.right", "controls.name.down", "controls.name.left"});
  return tr(kArrows[side]);
}

std::string keyboard_name(const InputSource& source) {
  const auto key = static_cast<SDL_Scancode>(source.control.code);
  if (key == SDL_SCANCODE_ESCAPE) return "Esc";
  if (key == SDL_SCANCODE_SPACE) return tr("controls.name.space");
  if (key == SDL_SCANCODE_LSHIFT) return "Shift";
  constexpr std::array kArrowKeys{SDL_SCANCODE_UP, SDL_SCANCODE_RIGHT, SDL_SCANCODE_DOWN,
                                  SDL_SCANCODE_LEFT};
  for (std::size_t side = 0; side < kArrowKeys.size(); ++side) {
    if (key == kArrowKeys[side]) return arrow(side);
  }
  const std::string printed = SDL_GetKeyName(SDL_GetKeyFromScancode(key));
  return printed.empty() ? source_text(source) : printed;
}

// As on an Xbox pad, whose layout SDL gives to all.
std::string pad_name(const InputSource& source) {
  const int code = source.control.code;
  if (is_trigger(source.control)) return code == SDL_CONTROLLER_AXIS_TRIGGERLEFT ? "LT" : "RT";
  if (source.control.type == ControlType::kAxis) {
    const std::size_t side = code % 2 == 0 ? (source.full > 0 ? 1 : 3) : (source.full > 0 ? 2 : 0);
    return (code < SDL_CONTROLLER_AXIS_RIGHTX ? "LS " : "RS ") + arrow(side);
  }
  constexpr auto kButtons = std::to_array<std::string_view>(
      {"A", "B", "X", "Y", "Back", "Guide", "Start", "LS", "RS", "LB", "RB"});
  constexpr auto kPadSides = std::to_array<std::size_t>({0, 2, 3, 1});
  const auto index = static_cast<std::size_t>(code);
  if (index < kButtons.size()) return std::string(kButtons[index]);
  if (code > SDL_CONTROLLER_BUTTON_DPAD_RIGHT) return source_text(source);
  return tr("controls.name.dpad", arrow(kPadSides[index - SDL_CONTROLLER_BUTTON_DPAD_UP]));
}

}  // namespace

std::string key_name(Action action) {
  const ActionMapper* action_mapper = UiContext::action_mapper();
  const Bindings defaults = action_mapper == nullptr ? default_bindings() : Bindings{};
  const Bindings& bindings = action_mapper == nullptr ? defaults : action_mapper->bindings();
  for (const DeviceKind kind :
       {action_mapper == nullptr ? DeviceKind::kKeyboard : action_mapper->in_use(),
        DeviceKind::kKeyboard, DeviceKind::kGamepad, DeviceKind::kJoystick}) {
    const std::vector<InputSource> sources = bindings.sources(action, kind);
    if (!sources.empty()) return source_name(sources.front());
  }
  return tr("controls.name.none");
}

std::string source_name(const InputSource& source) {
  const Control& control = source.control;
  if (control.kind == DeviceKind::kKeyboard) return keyboard_name(source);
  if (control.kind == DeviceKind::kGamepad) return pad_name(source);
  if (control.type == ControlType::kButton) return tr("controls.name.button", control.code);
  if (control.type == ControlType::kHat) {
    return tr("controls.name.hat", control.code / 4,
              arrow(static_cast<std::size_t>(control.code % 4)));
  }
  if (source.rest != 0) return tr("controls.name.pedal", control.code);
  return tr("controls.name.axis", control.code, source.full < 0 ? "-" : "+");
}

std::array<ActionGroup, 3> action_groups() {
  return {{{"controls.group.driving", kDriving},
           {"controls.group.seats", kSeats},
           {"controls.group.tools", kTools}}};
}

std::string label_of(Action action) {
  return tr(
      fmt::format("controls.action.{}", enum_names(action)[static_cast<std::size_t>(action)]));
}

}  // namespace switchback::desktop::ui
