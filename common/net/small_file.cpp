#include "common/net/small_file.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <cstdint>
#include <cstdio>
#include <system_error>

#include "common/core/error.h"
#include "common/core/input_file.h"

namespace switchback {
namespace {

void append_utf8(std::string& text, std::uint32_t code) {
  const int more = (code >= 0x80 ? 1 : 0) + (code >= 0x800 ? 1 : 0) + (code >= 0x10000 ? 1 : 0);
  const std::uint32_t lead = more == 0 ? 0 : 0xff80U >> more;
  text += static_cast<char>(lead | (code >> (6 * more)));
  for (int i = more - 1; i >= 0; --i) text += static_cast<char>(0x80 | ((code >> (6 * i)) & 63));
}

std::string from_utf16(std::string_view bytes, bool big_endian) {
  const auto unit_at = [&](std::size_t at) {
    const std::uint32_t first = static_cast<std::uint8_t>(bytes[at]);
    const std::uint32_t second = static_cast<std::uint8_t>(bytes[at + 1]);
    return big_endian ? (first << 8) | second : (second << 8) | first;
  };
  std::string text;
  for (std::size_t at = 0; at + 2 <= bytes.size(); at += 2) {
    std::uint32_t code = unit_at(at);
    if (code >> 10 == 0x36 && at + 4 <= bytes.size()) {  // the first of a surrogate pair
      at += 2;
      code = 0x10000 + ((code & 0x3ff) << 10) + (unit_at(at) & 0x3ff);
    }
    append_utf8(text, code);
  }
  return text;
}

}  // namespace

std::optional<std::string> read_small_file(const std::string& path, std::size_t max_size) {
  const auto failure = [&] {
    return InputError(fmt::format("{}: {}", path, std::generic_category().message(errno)));
  };
  const InputFile file = open_input(path);
  if (!file && (errno == ENOENT || errno == ENOTDIR)) return std::nullopt;
  if (!file) throw failure();
  std::string text;
  std::array<char, 16384> block{};
  while (std::feof(file.get()) == 0) {
    const std::size_t count = std::fread(block.data(), 1, block.size(), file.get());
    if (std::ferror(file.get()) != 0) throw failure();
    text.append(block.data(), count);
    if (text.size() > max_size) {
      throw InputError(fmt::format("{}: is longer than the limit of {} bytes", path, max_size));
    }
  }
  return text;
}

std::string as_utf8(std::string_view text) {
  if (text.starts_with("\xff\xfe")) return from_utf16(text.substr(2), false);
  if (text.starts_with("\xfe\xff")) return from_utf16(text.substr(2), true);
  return std::string(text.starts_with("\xef\xbb\xbf") ? text.substr(3) : text);
}

std::vector<TextLine> content_lines(std::string_view text, std::size_t most) {
  std::vector<TextLine> lines;
  for (std::size_t number = 1; !text.empty() && lines.size() < most; ++number) {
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
