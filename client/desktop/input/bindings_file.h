// Bindings as the text of controls.toml.
#pragma once

#include <string>
#include <string_view>

#include "client/desktop/input/bindings.h"

namespace switchback::desktop {

// What the text leaves out keeps its default. Throws InputError, which names `file` and the line.
Bindings read_bindings(std::string_view text, const std::string& file);
std::string bindings_text(const Bindings& bindings);

}  // namespace switchback::desktop
