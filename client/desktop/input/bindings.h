// Which key, button or axis does what, and how far an axis moves before it counts.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "client/desktop/input/action.h"

namespace switchback::desktop {

// A joystick is any device that SDL does not know as a gamepad: a wheel, pedals or a shifter.
enum class DeviceKind : std::uint8_t { kKeyboard, kGamepad, kJoystick };
enum class ControlType : std::uint8_t { kButton, kAxis, kHat };

// One key, button, axis or side of a hat.
struct Control {
  DeviceKind kind = DeviceKind::kKeyboard;
  ControlType type = ControlType::kButton;
  // SDL's number for it. A key's is its place, so W, A, S and D are in a cluster on every layout.
  // A hat has four: up, right, down and left.
  int code = 0;
  std::string joystick;  // its name, or empty for any wheel

  bool operator==(const Control&) const = default;
};

// What an action is bound to: a control, and the way that it moves. Positions are -1, 0 and 1.
struct InputSource {
  Control control;
  int rest = 0;
  int full = 1;

  bool operator==(const InputSource&) const = default;
};

struct Binding {
  Action action{};
  InputSource source;

  bool operator==(const Binding&) const = default;
};

// Shares of an axis's travel.
struct AxisSettings {
  double stick_dead_zone = 0.15;
  double trigger_dead_zone = 0.05;
  double wheel_dead_zone = 0.01;  // of any joystick's axis that rests in its middle
  double pedal_dead_zone = 0.05;
  double wheel_lock = 0.5;  // where a wheel gives full lock

  bool operator==(const AxisSettings&) const = default;
};

struct AxisSetting {
  std::string_view name;
  double AxisSettings::* value;
  double least = 0;
  double most = 0.9;
};
inline constexpr auto kAxisSettings =
    std::to_array<AxisSetting>({{"stick_dead_zone", &AxisSettings::stick_dead_zone},
                                {"trigger_dead_zone", &AxisSettings::trigger_dead_zone},
                                {"wheel_dead_zone", &AxisSettings::wheel_dead_zone},
                                {"pedal_dead_zone", &AxisSettings::pedal_dead_zone},
                                {"wheel_lock", &AxisSettings::wheel_lock, 0.1, 1}});

struct Bindings {
  std::vector<Binding> list;
  AxisSettings axes;

  std::vector<InputSource> sources(Action action, DeviceKind kind) const;
  // Puts `source` in place of the action's `slot`th of that kind, or only removes that one.
  // Returns the other action that the source was taken from, if any.
  std::optional<Action> bind(Action action, DeviceKind kind, std::size_t slot,
                             const std::optional<InputSource>& source);
  // From 0 to 1, for a control at `position`. It starts from 0 at the edge of the dead zone.
  double amount(const Binding& binding, double position) const;
};

Bindings default_bindings();
bool is_trigger(const Control& control);

}  // namespace switchback::desktop
