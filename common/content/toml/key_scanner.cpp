#include "common/content/toml/key_scanner.h"

#include <algorithm>
#include <set>

#include "common/content/text/text_file.h"
#include "common/text/text_decoder.h"

namespace switchback {
namespace {

std::string_view without_leading(std::string_view text, std::string_view marks) {
  return text.substr(std::min(text.find_first_not_of(marks), text.size()));
}

bool sets_number(std::string_view line) {
  const std::size_t equals = line.find('=');
  return equals != std::string_view::npos &&
         trimmed(line.substr(equals + 1)).find_first_of("+0123456789") == 0;
}

}  // namespace

std::string_view leading_key(std::string_view line) {
  line = without_leading(trimmed(line), "[ \"'");
  const std::string_view key = line.substr(0, line.find_first_of("=.]\"'"));
  const bool is_key = without_leading(line.substr(key.size()), " \t\"'").find_first_of("=.]") == 0;
  return is_key ? trimmed(key) : std::string_view();
}

void for_each_keyed_line(
    std::string_view bytes, const std::string& file,
    const std::function<void(std::string_view key, std::string_view line)>& visit) {
  const std::string text = decode_text(bytes, file);
  for (std::string_view rest = text; !rest.empty();) {
    const std::string_view line = rest.substr(0, rest.find('\n'));
    rest.remove_prefix(std::min(line.size() + 1, rest.size()));
    const std::string_view key = leading_key(line);
    if (!key.empty() && !key.starts_with('#')) visit(key, line);
  }
}

bool has_format_of(std::string_view bytes, const std::string& file,
                   std::span<const std::string> keys) {
  std::set<std::string_view> typical_keys;
  for (const std::string_view path : keys) {
    const std::string_view key = path.substr(path.rfind('.') + 1);
    if (key == path || key.find('_') != std::string_view::npos) typical_keys.insert(key);
  }
  bool has_format = false;
  bool has_typical_key = false;
  for_each_keyed_line(bytes, file, [&](std::string_view key, std::string_view line) {
    if (key == "format") {
      has_format = has_format || sets_number(line);
    } else if (key != "name") {
      has_typical_key = has_typical_key || typical_keys.contains(key);
    }
  });
  return has_format && has_typical_key;
}

}  // namespace switchback
