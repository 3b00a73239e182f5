// Bindings as the text of controls.toml.
#pragma once

#include <string>
#include <string_view>

#include "client/desktop/input/bindings.h"

namespace switchback::desktop {

// What the text leaves out keeps its default. Throws InputError, which names `file` and the line.
Bindings read_bindings(std::string_view text, const std::string& file);
std::string bindings_text(const Bindings& bindings);

// One key, button or axis, such as "Left Shift", "-leftx" or "hat 0 up".
std::string source_text(const InputSource& source);
// Ignores case. Nothing if that kind of device has no such control.
std::optional<InputSource> parse_source(DeviceKind kind, const std::string& text);

}  // namespace switchback::desktop
