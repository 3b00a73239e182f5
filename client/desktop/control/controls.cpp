#include "client/desktop/control/controls.h"

#include <SDL_events.h>

#include <algorithm>
#include <cmath>

#include "client/desktop/control/bindings_file.h"
#include "client/desktop/control/input_mixer.h"
#include "client/desktop/control/post.h"
#include "common/core/error.h"
#include "common/core/folder_lock.h"
#include "common/core/log.h"
#include "common/core/output_file.h"
#include "common/net/small_file.h"

namespace switchback::desktop {
namespace {

constexpr std::size_t kLongestFile = 65536;  // bytes
// An axis presses and releases at different places, so that a shaking hand presses only once.
constexpr double kPressAt = 0.6;
constexpr double kReleaseAt = 0.4;
// How far an axis must move to be captured. A wheel's is about 110° of a usual 900°.
constexpr double kStickCapture = 0.7;
constexpr double kJoystickCapture = 0.25;

}  // namespace

Controls::Controls(const std::optional<std::string>& folder) {
  if (folder) path_ = *folder + "/controls.toml";
  try {
    bindings_ = load();
  } catch (const InputError& error) {
    problem_ = error.what();
    log::warning("{}; the default controls apply, and the file is left as it is", problem_);
  }
}

std::vector<Action> Controls::handle(const SDL_Event& event, Role role, InputMixer& mixer) {
  std::vector<Action> begun;
  const bool was_capturing = slot_.has_value();
  for (const DeviceReading& reading : devices_.read(event)) {
    if (slot_) offer(reading, Slot(*slot_));
    if (!was_capturing) apply(reading, role, mixer, begun);
  }
  std::erase_if(pushes_, [&](const auto& entry) {
    const Push& push = entry.first;
    const bool over =
        was_capturing || (push.device >= 0 && !devices_.plugged_in().contains(push.device));
    if (over) mixer.release(push.key());
    return over;
  });
  if (devices_.plugged_in().empty()) in_use_ = DeviceKind::kKeyboard;
  return begun;
}

std::vector<Action> Controls::handle(const SDL_Event& event) {
  InputMixer unused;
  return handle(event, Role::kWheels, unused);
}

void Controls::apply(const DeviceReading& reading, Role role, InputMixer& mixer,
                     std::vector<Action>& begun) {
  for (std::size_t i = 0; i < bindings_.list.size(); ++i) {
    const Binding& binding = bindings_.list[i];
    if (binding.gesture.control != reading.control) continue;
    const Push push{reading.device, i};
    const Action action = as_used_by(role, binding.action);
    State& state = pushes_[push];
    state.amount = bindings_.amount(binding, reading.position);
    // A key's event is always news, even if its release went to a text field.
    const bool was_pressed = state.pressed && reading.control.kind != DeviceKind::kKeyboard;
    state.pressed = state.amount > (was_pressed ? kReleaseAt : kPressAt);
    if (state.pressed) in_use_ = reading.control.kind;

    if (reading.control.part == Part::kAxis && goes_by_degrees(action)) {
      mixer.move(push.key(), action, state.amount, reading.control.kind == DeviceKind::kJoystick);
    } else if (!state.pressed) {
      mixer.release(push.key());
    } else if (!was_pressed) {
      mixer.press(push.key(), action);
      begun.push_back(action);
    }
  }
}

double Controls::amount(Action action) const {
  double most = 0;
  for (const auto& [push, state] : pushes_) {
    if (push.binding < bindings_.list.size() && bindings_.list[push.binding].action == action) {
      most = std::max(most, state.amount);
    }
  }
  return most;
}

void Controls::capture(const Slot& slot) {
  slot_ = slot;
  starts_ = devices_.axes();
  displaced_.reset();
}

void Controls::offer(const DeviceReading& reading, const Slot& slot) {
  const std::optional<Gesture> gesture = gesture_of(reading);
  if (!gesture) return;
  const bool clears = gesture->control == Control{.code = SDL_SCANCODE_DELETE};
  if (clears || (gesture->control.kind == slot.kind &&
                 gesture->control != Control{.code = SDL_SCANCODE_ESCAPE})) {
    displaced_ =
        bindings_.bind(slot.action, slot.kind, slot.index, clears ? std::nullopt : gesture);
    save();
  } else if (gesture->control.part == Part::kAxis) {
    return;
  }
  // Any other device's button cancels, so that someone with only a gamepad is never stuck.
  slot_.reset();
}

std::optional<Gesture> Controls::gesture_of(const DeviceReading& reading) {
  const Control& control = reading.control;
  if (control.part != Part::kAxis)
    return reading.position > 0 ? std::optional(Gesture{control}) : std::nullopt;
  if (control.kind == DeviceKind::kGamepad) {
    if (std::abs(reading.position) < kStickCapture) return std::nullopt;
    return Gesture{control, 0, reading.position < 0 ? -1 : 1};
  }
  // SDL's first word of an axis is where it rests: the middle for a wheel, and an end for a pedal.
  const auto start = std::ranges::find(starts_, control, &DeviceReading::control);
  if (start == starts_.end()) {
    starts_.push_back(reading);
    return std::nullopt;
  }
  const int rest =
      std::abs(start->position) > 0.8 ? static_cast<int>(std::lround(start->position)) : 0;
  const double moved = reading.position - start->position;
  if (std::abs(moved) < kJoystickCapture) return std::nullopt;
  return Gesture{control, rest, moved < 0 ? -1 : 1};
}

void Controls::restore_defaults() {
  bindings_ = default_bindings();
  pushes_.clear();
  displaced_.reset();
  save();
}

void Controls::save() {
  if (!path_) return;
  try {
    const FolderLock lock(*path_);
    load();  // throws rather than let a file that the user must mend be replaced
    write_private_file(*path_, bindings_text(bindings_));
    problem_.clear();
  } catch (const std::runtime_error& error) {
    problem_ = error.what();
    log::warning("the controls are not saved: {}", problem_);
  }
}

Bindings Controls::load() const {
  const std::optional<std::string> text =
      path_ ? read_small_file(*path_, kLongestFile) : std::nullopt;
  return text && !text->empty() ? read_bindings(*text, *path_) : default_bindings();
}

}  // namespace switchback::desktop
