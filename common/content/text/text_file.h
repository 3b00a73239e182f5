// Reads users' files, and trims and quotes their text.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>

namespace switchback {

inline constexpr std::size_t kMebibyte = std::size_t{1} << 20;

// Throws InputError when the file cannot be read or is over the limit.
std::string read_file(const std::string& path, std::size_t max_bytes);

// The path that `name` means when it is written in `file`.
std::string path_beside(const std::string& file, std::string name);

// Without spaces, tabs and no-break spaces at either end.
std::string_view trimmed(std::string_view text);
std::string lower_case(std::string_view text);
// Users' text for a message: in double quotes, printable, and cut short when it is long.
std::string in_quotes(std::string_view text);

}  // namespace switchback
