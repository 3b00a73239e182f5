// Maps SDL's events to actions, by the user's bindings. The path of a key press to the simulation:
//
//   App::read_events        gives each SDL event to the screen.
//   DriveScreen::handle     passes it to ActionMapper::handle, unless it is typing or for the help.
//   Devices::read           finds the key, button or axis, and its position.
//   ActionMapper::apply     finds its Action in the Bindings, and remaps that for the seat.
//   InputBuilder::press     records the action as held.
//   ClientSession::advance  gives InputBuilder::build's Input to Replica::advance, once each tick.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "client/desktop/input/devices.h"

namespace switchback::desktop {

class InputBuilder;

class ActionMapper {
 public:
  // A cell of the bindings page, which the next press or push of that kind of device will fill.
  struct Slot {
    Action action{};
    DeviceKind kind{};
    std::size_t index = 0;

    bool operator==(const Slot&) const = default;
  };

  // With controls.toml from `folder`. If that is broken, the defaults apply and it is left alone.
  explicit ActionMapper(const std::optional<std::string>& folder);

  // Tells `input_builder` which actions are now held, and returns those that the event began.
  std::vector<Action> handle(const SDL_Event& event, ControlScheme scheme,
                             InputBuilder& input_builder);
  // For a screen on which nothing is driven.
  std::vector<Action> handle(const SDL_Event& event);
  // After a menu. A pedal that is held still sends no event.
  void restore_axes(ControlScheme scheme, InputBuilder& input_builder);

  const Bindings& bindings() const { return bindings_; }
  const Devices& devices() const { return devices_; }
  Devices& devices() { return devices_; }
  // SDL's number for the wheel or gamepad that steered last, unless the keyboard has since.
  std::optional<int> steering_device() const { return steering_device_; }
  // The kind of device that was last pressed.
  DeviceKind in_use() const { return in_use_; }
  // From 0 to 1: how far the action's controls are pushed, for the user to try them.
  double amount(Action action) const;

  // Starts to wait for a control to bind. Esc cancels, and Delete empties the slot. Saves.
  void capture(const Slot& slot);
  void cancel_capture() { capture_slot_.reset(); }
  const std::optional<Slot>& capturing() const { return capture_slot_; }
  // The action that lost a control to the last capture.
  std::optional<Action> displaced() const { return displaced_; }
  // Changes apply at once. Call `save` to keep them.
  AxisSettings& axes() { return bindings_.axes; }
  void restore_defaults();
  void save();
  // Why the file could not be read or written, or else empty.
  const std::string& problem() const { return problem_; }

 private:
  // Identifies one binding on one device.
  struct BindingKey {
    int device = -1;
    std::size_t binding = 0;

    auto operator<=>(const BindingKey&) const = default;
    std::int64_t key() const {
      return (std::int64_t{device} << 16) + static_cast<std::int64_t>(binding);
    }
  };
  struct BindingState {
    double amount = 0;
    bool pressed = false;
  };

  void apply(const DeviceReading& reading, ControlScheme scheme, InputBuilder& input_builder,
             std::vector<Action>& begun);
  void capture_reading(const DeviceReading& reading, const Slot& slot);
  std::optional<InputSource> captured_source(const DeviceReading& reading);
  Bindings load() const;

  std::optional<std::string> path_;
  Bindings bindings_ = default_bindings();
  std::string problem_;
  Devices devices_;
  DeviceKind in_use_ = DeviceKind::kKeyboard;
  std::optional<int> steering_device_;
  std::map<BindingKey, BindingState> binding_states_;
  std::optional<Slot> capture_slot_;
  std::vector<DeviceReading> capture_start_axes_;  // where axes were when the capture began
  std::optional<Action> displaced_;
};

}  // namespace switchback::desktop
