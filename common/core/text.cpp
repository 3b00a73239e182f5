#include "common/core/text.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <concepts>
#include <limits>

#include "common/core/error.h"

namespace switchback {
namespace {

// The size in bytes of the printable UTF-8 character that `text` starts with, or 0.
std::size_t printable_prefix(std::string_view text) {
  const auto lead = static_cast<unsigned char>(text[0]);
  if (lead < 0x80) return lead >= 0x20 && lead != 0x7f ? 1 : 0;
  if (lead < 0xc2 || lead > 0xf4) return 0;
  const std::size_t size = 2U + (lead >= 0xe0 ? 1 : 0) + (lead >= 0xf0 ? 1 : 0);
  if (text.size() < size) return 0;
  std::uint32_t code = lead & (0x7fU >> size);
  for (std::size_t i = 1; i < size; ++i) {
    const auto next = static_cast<unsigned char>(text[i]);
    if ((next & 0xc0) != 0x80) return 0;
    code = code << 6 | (next & 0x3fU);
  }
  // Below these lie overlong forms and, for two bytes, the C1 controls.
  constexpr std::array<std::uint32_t, 5> kLowest{0, 0, 0xa0, 0x800, 0x10000};
  const bool surrogate = code >= 0xd800 && code <= 0xdfff;
  const bool breaks_or_reorders =
      (code >= 0x2028 && code <= 0x202e) || (code >= 0x2066 && code <= 0x2069);
  return code >= kLowest[size] && code <= 0x10ffff && !surrogate && !breaks_or_reorders ? size : 0;
}

template <class T>
T parse_within(std::string_view text, T min, T max) {
  std::string_view digits = text;
  if (digits.starts_with('+') && !digits.starts_with("+-")) digits.remove_prefix(1);
  T value{};
  const auto [end, error] = std::from_chars(digits.begin(), digits.end(), value);
  const bool in_range = value >= min && value <= max;  // false for NaN
  if (error != std::errc{} || end != digits.end() || !in_range) {
    throw InputError(fmt::format("expected a {} from {} to {}, not \"{}\"",
                                 std::integral<T> ? "whole number" : "number", min, max, text));
  }
  return value;
}

}  // namespace

std::string printable(std::string_view text) {
  std::string result;
  while (!text.empty()) {
    const std::size_t size = printable_prefix(text);
    if (size > 0) {
      result += text.substr(0, size);
    } else {
      result += fmt::format("\\x{:02x}", static_cast<unsigned char>(text[0]));
    }
    text.remove_prefix(std::max<std::size_t>(size, 1));
  }
  return result;
}

double parse_number(std::string_view text, double min, double max) {
  constexpr double kLargest = std::numeric_limits<double>::max();
  return parse_within(text, std::max(min, -kLargest), std::min(max, kLargest));
}

std::int64_t parse_number(std::string_view text, std::int64_t min, std::int64_t max) {
  return parse_within(text, min, max);
}

std::uint64_t parse_number(std::string_view text, std::uint64_t min, std::uint64_t max) {
  return parse_within(text, min, max);
}

std::vector<TextLine> content_lines(std::string_view text, std::size_t max_count) {
  std::vector<TextLine> lines;
  for (std::size_t number = 1; !text.empty() && lines.size() < max_count; ++number) {
    const std::string_view line = text.substr(0, text.find_first_of("\r\n"));
    text.remove_prefix(line.size());
    text.remove_prefix(text.starts_with("\r\n") ? 2 : std::min<std::size_t>(text.size(), 1));
    const std::size_t first = line.find_first_not_of(" \t");
    if (first == std::string_view::npos || line[first] == '#') continue;
    lines.push_back({number, line.substr(first, line.find_last_not_of(" \t") + 1 - first)});
  }
  return lines;
}

}  // namespace switchback
