// Reading users' files, in whatever encoding an editor or a spreadsheet saved them.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>

namespace switchback {

inline constexpr std::size_t kMebibyte = std::size_t{1} << 20;

// Throws InputError when the file cannot be read or is over the limit.
std::string read_file(const std::string& path, std::size_t max_bytes);

// UTF-8 with "\n" line ends and no byte order mark, from UTF-8, UTF-16 or Windows-1252 with any
// line ends. Throws InputError, naming `file`, when the bytes are not text.
std::string decode_text(std::string_view bytes, const std::string& file);

// Without spaces, tabs and no-break spaces at either end.
std::string_view trimmed(std::string_view text);
std::string lower_case(std::string_view text);
// Users' text for a message: in double quotes, printable, and cut short when it is long.
std::string in_quotes(std::string_view text);

}  // namespace switchback
