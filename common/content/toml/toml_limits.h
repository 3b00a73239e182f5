// Bounds the memory, time and stack that toml++ takes for a text, before it sees that text.
#pragma once

#include <string>
#include <string_view>

namespace switchback {

// Throws InputError, with the line, past a limit. Bad syntax is left for the parser to find.
void check_toml_limits(std::string_view text, const std::string& file);

}  // namespace switchback
