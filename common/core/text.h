// Users' text: quoting it in a message, and reading its numbers and lines.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace switchback {

// `text` with control characters and invalid UTF-8 written as \xNN, so that it stays on one line
// and cannot command a terminal.
std::string printable(std::string_view text);

// Each reads all of `text` as a decimal number in [min, max], or throws InputError.
double parse_number(std::string_view text, double min, double max);
std::int64_t parse_number(std::string_view text, std::int64_t min, std::int64_t max);
std::uint64_t parse_number(std::string_view text, std::uint64_t min, std::uint64_t max);

struct TextLine {
  std::size_t number = 0;  // from 1
  std::string_view text;   // trimmed
};
// All but blank lines and those that start with #, up to `max_count`. A line ends with LF, CR LF or
// CR.
std::vector<TextLine> content_lines(std::string_view text, std::size_t max_count = SIZE_MAX);

}  // namespace switchback
