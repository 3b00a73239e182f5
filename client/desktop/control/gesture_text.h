// One key, button or axis as controls.toml spells it, such as "Left Shift", "-leftx" or "hat 0 up".
#pragma once

#include <optional>
#include <string>

#include "client/desktop/control/bindings.h"

namespace switchback::desktop {

std::string gesture_text(const Gesture& gesture);
// In either case. Nothing if that kind of device has no such control.
std::optional<Gesture> read_gesture(DeviceKind kind, const std::string& text);

}  // namespace switchback::desktop
