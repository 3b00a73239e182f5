// One key, button or axis as controls.toml spells it, such as "Left Shift", "-leftx" or "hat 0 up".
#pragma once

#include <optional>
#include <string>

#include "client/desktop/input/bindings.h"

namespace switchback::desktop {

std::string source_text(const InputSource& source);
// In either case. Nothing if that kind of device has no such control.
std::optional<InputSource> parse_source(DeviceKind kind, const std::string& text);

}  // namespace switchback::desktop
