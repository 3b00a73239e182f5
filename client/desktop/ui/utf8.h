// Steps through UTF-8 text by characters, for the fields that edit it. Positions are in bytes.
#pragma once

#include <string>

namespace switchback::desktop {

inline bool continues_character(char byte) { return (static_cast<unsigned char>(byte) >> 6U) == 2; }

inline std::size_t character_before(const std::string& text, std::size_t at) {
  while (at > 0 && continues_character(text[--at])) {
  }
  return at;
}

inline std::size_t character_after(const std::string& text, std::size_t at) {
  while (at < text.size() && continues_character(text[++at])) {
  }
  return at;
}

}  // namespace switchback::desktop
