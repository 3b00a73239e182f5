// A TOML file as a tree in which every value knows its line.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <limits>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace switchback {

// A view of one value in the parser's own tree, since a copy of that tree would more than double
// its memory. The tree lasts as long as any of its nodes.
struct TomlNode {
  enum class Type : std::uint8_t { kBoolean, kNumber, kText, kDate, kList, kTable };

  Type type = Type::kTable;
  int line = 1;
  std::string_view key;  // in its parent, when that is a table
  bool boolean = false;
  double number = 0;
  std::optional<std::int64_t> integer;  // which `number` may have rounded
  std::string_view text;
  std::size_t size = 0;                // of a list or a table
  std::shared_ptr<const void> source;  // a toml::node, whose large header stays out of ours

  TomlNode item(std::size_t index) const;
  // The first items of a list, or the first members of a table in order of key.
  std::vector<TomlNode> children(
      std::size_t max_count = std::numeric_limits<std::size_t>::max()) const;
  // Nothing when this is not a table with that key.
  std::optional<TomlNode> find(std::string_view child_key) const;
  // The line of a key such as "axle[1].travel_m", or of as much of it as the file has.
  int line_of(std::string_view path) const;
};

// From bytes in any encoding that `decode_text` knows. Throws InputError past a limit, and for bad
// syntax. Any file may be named by mistake, so the message shows the bad line only if `may_quote`
// allows it.
TomlNode parse_toml(std::string_view bytes, const std::string& file,
                    const std::function<bool(std::string_view line)>& may_quote = {});

// `text` as a TOML string on one line, with its quotes.
std::string toml_string(std::string_view text);

}  // namespace switchback
