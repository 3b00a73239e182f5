// The one decoder of users' text files.
#pragma once

#include <string>
#include <string_view>

namespace switchback {

// UTF-8 with "\n" line ends and no byte order mark. The bytes may be UTF-8, Windows-1252, or UTF-16
// with a byte order mark, and have any line ends. Otherwise this throws InputError, naming `file`.
std::string decode_text(std::string_view bytes, std::string_view file);

}  // namespace switchback
