// A TOML file as a plain tree in which every value knows its line.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace switchback {

struct TomlNode {
  enum class Type : std::uint8_t { kBoolean, kNumber, kText, kDate, kList, kTable };

  Type type = Type::kTable;
  int line = 1;
  std::string key;  // in its parent, when that is a table
  bool boolean = false;
  double number = 0;
  std::string text;
  std::vector<TomlNode> children;

  // Null when this is not a table with that key.
  const TomlNode* find(std::string_view child_key) const;
  // The line of a key such as "axle[1].travel_m", or of as much of it as the file has.
  int line_of(std::string_view path) const;
};

// From bytes in any encoding that `decode_text` knows. Throws InputError for bad syntax.
TomlNode parse_toml(std::string_view bytes, const std::string& file);

}  // namespace switchback
