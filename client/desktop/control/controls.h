// The user's devices and bindings: from SDL's events to actions.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "client/desktop/control/devices.h"

namespace switchback::desktop {

class InputMixer;

class Controls {
 public:
  // A place in the bindings, which the next press or push of that kind of device will fill.
  struct Slot {
    Action action{};
    DeviceKind kind{};
    std::size_t index = 0;

    bool operator==(const Slot&) const = default;
  };

  // With controls.toml from `folder`. If that is broken, the defaults apply and it is left alone.
  explicit Controls(const std::optional<std::string>& folder);

  // Works the mixer, and returns the actions that the event began.
  std::vector<Action> handle(const SDL_Event& event, Role role, InputMixer& mixer);
  // For a screen on which nothing is driven.
  std::vector<Action> handle(const SDL_Event& event);

  const Bindings& bindings() const { return bindings_; }
  const Devices& devices() const { return devices_; }
  // The kind that last did something.
  DeviceKind in_use() const { return in_use_; }
  // From 0 to 1: how far the action's controls are pushed, for the user to try them.
  double amount(Action action) const;

  // Esc cancels it, and Delete empties the slot. The result is saved.
  void capture(const Slot& slot);
  void cancel_capture() { slot_.reset(); }
  const std::optional<Slot>& capturing() const { return slot_; }
  // The action that lost a control to the last capture.
  std::optional<Action> displaced() const { return displaced_; }
  // Changes hold at once, and last once saved.
  AxisSettings& axes() { return bindings_.axes; }
  void restore_defaults();
  void save();
  // Why the file could not be read or written, or else empty.
  const std::string& problem() const { return problem_; }

 private:
  struct Push {
    int device = -1;
    std::size_t binding = 0;

    auto operator<=>(const Push&) const = default;
    std::int64_t key() const {
      return (std::int64_t{device} << 16) + static_cast<std::int64_t>(binding);
    }
  };
  struct State {
    double amount = 0;
    bool pressed = false;
  };

  void apply(const DeviceReading& reading, Role role, InputMixer& mixer,
             std::vector<Action>& begun);
  void offer(const DeviceReading& reading, const Slot& slot);
  std::optional<Gesture> gesture_of(const DeviceReading& reading);
  Bindings load() const;

  std::optional<std::string> path_;
  Bindings bindings_ = default_bindings();
  std::string problem_;
  Devices devices_;
  DeviceKind in_use_ = DeviceKind::kKeyboard;
  std::map<Push, State> pushes_;
  std::optional<Slot> slot_;
  std::vector<DeviceReading> starts_;  // where axes were when the capture began
  std::optional<Action> displaced_;
};

}  // namespace switchback::desktop
