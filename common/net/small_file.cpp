#include "common/net/small_file.h"

#include <cstdint>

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

std::string as_utf8(std::string_view text) {
  if (text.starts_with("\xff\xfe")) return from_utf16(text.substr(2), false);
  if (text.starts_with("\xfe\xff")) return from_utf16(text.substr(2), true);
  return std::string(text.starts_with("\xef\xbb\xbf") ? text.substr(3) : text);
}

}  // namespace switchback
