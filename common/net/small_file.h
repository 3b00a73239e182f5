// Text files that are read whole: keys, known servers, passwords and link traces.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace switchback {

// Nothing when there is no such file. Throws InputError when it is unreadable or too long.
std::optional<std::string> read_small_file(const std::string& path, std::size_t max_size);

// Without a byte order mark. UTF-16, as Windows tools write it, is converted.
std::string as_utf8(std::string_view text);

struct TextLine {
  std::size_t number = 0;  // from 1
  std::string_view text;   // trimmed
};
// All but blank lines and those that start with #, up to `most`. A line ends with LF, CR LF or CR.
std::vector<TextLine> content_lines(std::string_view text, std::size_t most = SIZE_MAX);

}  // namespace switchback
