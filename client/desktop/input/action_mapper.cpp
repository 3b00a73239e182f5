#include "client/desktop/input/action_mapper.h"

#include <SDL_events.h>

#include <algorithm>
#include <cmath>

#include "client/desktop/input/bindings_file.h"
#include "client/desktop/input/input_builder.h"
#include "common/core/error.h"
#include "common/platform/file_system.h"
#include "common/platform/input_file.h"
#include "common/platform/log.h"
#include "common/platform/output_file.h"

namespace switchback::desktop {
namespace {

constexpr std::size_t kMaxBindingsFileSize = 65536;  // bytes
// An axis presses and releases at different places, so that a shaking hand presses only once.
constexpr double kPressAt = 0.6;
constexpr double kReleaseAt = 0.4;
// How far an axis must move to be captured. A wheel's is about 110° of a usual 900°.
constexpr double kStickCapture = 0.7;
constexpr double kJoystickCapture = 0.25;

}  // namespace

ActionMapper::ActionMapper(const std::optional<std::string>& folder) {
  if (folder) path_ = *folder + "/controls.toml";
  try {
    bindings_ = load();
  } catch (const InputError& error) {
    problem_ = error.what();
    log::warning("{}; the default controls apply, and the file is left as it is", problem_);
  }
}

std::vector<Action> ActionMapper::handle(const SDL_Event& event, ControlScheme scheme,
                                         InputBuilder& input_builder) {
  std::vector<Action> begun;
  const bool was_capturing = capture_slot_.has_value();
  for (const DeviceReading& reading : devices_.read(event)) {
    if (capture_slot_) capture_reading(reading, Slot(*capture_slot_));
    if (!was_capturing) apply(reading, scheme, input_builder, begun);
  }
  std::erase_if(binding_states_, [&](const auto& entry) {
    const BindingKey& binding_key = entry.first;
    const bool released = was_capturing || (binding_key.device >= 0 &&
                                            !devices_.plugged_in().contains(binding_key.device));
    if (released) input_builder.release(binding_key.key());
    return released;
  });
  if (devices_.plugged_in().empty()) in_use_ = DeviceKind::kKeyboard;
  return begun;
}

std::vector<Action> ActionMapper::handle(const SDL_Event& event) {
  InputBuilder unused;
  return handle(event, ControlScheme::kWheels, unused);
}

void ActionMapper::restore_axes(ControlScheme scheme, InputBuilder& input_builder) {
  for (const auto& [key, state] : binding_states_) {
    if (key.binding >= bindings_.list.size()) continue;
    const Binding& binding = bindings_.list[key.binding];
    const Control& control = binding.source.control;
    if (const Action action = remap_action(scheme, binding.action);
        control.type == ControlType::kAxis && is_analog(action))
      input_builder.move(key.key(), action, state.amount, control.kind == DeviceKind::kJoystick);
  }
}

void ActionMapper::apply(const DeviceReading& reading, ControlScheme scheme,
                         InputBuilder& input_builder, std::vector<Action>& begun) {
  for (std::size_t i = 0; i < bindings_.list.size(); ++i) {
    const Binding& binding = bindings_.list[i];
    if (binding.source.control != reading.control) continue;
    const BindingKey binding_key{reading.device, i};
    const Action action = remap_action(scheme, binding.action);
    BindingState& state = binding_states_[binding_key];
    state.amount = bindings_.amount(binding, reading.position);
    // Every key down is a new press, since the last release may have gone to a text field.
    const bool was_pressed = state.pressed && reading.control.kind != DeviceKind::kKeyboard;
    state.pressed = state.amount > (was_pressed ? kReleaseAt : kPressAt);
    if (state.pressed) in_use_ = reading.control.kind;
    if (state.amount > 0 && (binding.action == Action::kLeft || binding.action == Action::kRight))
      steering_device_ = reading.device >= 0 ? std::optional(reading.device) : std::nullopt;

    if (reading.control.type == ControlType::kAxis && is_analog(action)) {
      input_builder.move(binding_key.key(), action, state.amount,
                         reading.control.kind == DeviceKind::kJoystick);
    } else if (!state.pressed) {
      input_builder.release(binding_key.key());
    } else if (!was_pressed) {
      input_builder.press(binding_key.key(), action);
      begun.push_back(action);
    }
  }
}

double ActionMapper::amount(Action action) const {
  double largest = 0;
  for (const auto& [key, state] : binding_states_) {
    if (key.binding < bindings_.list.size() && bindings_.list[key.binding].action == action)
      largest = std::max(largest, state.amount);
  }
  return largest;
}

void ActionMapper::capture(const Slot& slot) {
  capture_slot_ = slot;
  capture_start_axes_ = devices_.axes();
  displaced_.reset();
}

void ActionMapper::capture_reading(const DeviceReading& reading, const Slot& slot) {
  const std::optional<InputSource> source = captured_source(reading);
  if (!source) return;
  const bool clears = source->control == Control{.code = SDL_SCANCODE_DELETE};
  if (clears || (source->control.kind == slot.kind &&
                 source->control != Control{.code = SDL_SCANCODE_ESCAPE})) {
    displaced_ = bindings_.bind(slot.action, slot.kind, slot.index, clears ? std::nullopt : source);
    save();
  } else if (source->control.type == ControlType::kAxis) {
    return;
  }
  // Any other device's button cancels, so that someone with only a gamepad is never stuck.
  capture_slot_.reset();
}

std::optional<InputSource> ActionMapper::captured_source(const DeviceReading& reading) {
  const Control& control = reading.control;
  if (control.type != ControlType::kAxis)
    return reading.position > 0 ? std::optional(InputSource{control}) : std::nullopt;
  if (control.kind == DeviceKind::kGamepad) {
    if (std::abs(reading.position) < kStickCapture) return std::nullopt;
    return InputSource{control, 0, reading.position < 0 ? -1 : 1};
  }
  // SDL's first report of an axis is where it rests: the middle for a wheel, and an end for a
  // pedal.
  const auto start = std::ranges::find(capture_start_axes_, control, &DeviceReading::control);
  if (start == capture_start_axes_.end()) {
    capture_start_axes_.push_back(reading);
    return std::nullopt;
  }
  const int rest =
      std::abs(start->position) > 0.8 ? static_cast<int>(std::lround(start->position)) : 0;
  const double moved = reading.position - start->position;
  if (std::abs(moved) < kJoystickCapture) return std::nullopt;
  return InputSource{control, rest, moved < 0 ? -1 : 1};
}

void ActionMapper::restore_defaults() {
  bindings_ = default_bindings();
  binding_states_.clear();
  displaced_.reset();
  save();
}

void ActionMapper::save() {
  if (!path_) return;
  try {
    const FolderLock lock(*path_);
    // This throws rather than let a file that the user must fix be replaced.
    const std::string as_saved = bindings_text(load());
    // One that was edited by hand may have comments, so it stays under a numbered name.
    const bool edited = read_file_if_exists(*path_, kMaxBindingsFileSize) != as_saved;
    write_private_file(*path_, bindings_text(bindings_),
                       edited ? EarlierFile::kKeep : EarlierFile::kReplace);
    problem_.clear();
  } catch (const std::runtime_error& error) {
    problem_ = error.what();
    log::warning("the controls are not saved: {}", problem_);
  }
}

Bindings ActionMapper::load() const {
  const std::optional<std::string> text =
      path_ ? read_file_if_exists(*path_, kMaxBindingsFileSize) : std::nullopt;
  return text && !text->empty() ? read_bindings(*text, *path_) : default_bindings();
}

}  // namespace switchback::desktop
