#include "common/content/text/text_file.h"

#include <fmt/core.h>

#include <algorithm>
#include <filesystem>
#include <optional>
#include <utility>

#include "common/core/error.h"
#include "common/core/text.h"
#include "common/platform/input_file.h"

namespace switchback {

std::string read_file(const std::string& path, std::size_t max_bytes) {
  std::optional<std::string> bytes = read_file_if_exists(path, max_bytes);
  if (!bytes) throw InputError(printable(path) + ": cannot be read: No such file or directory");
  return std::move(*bytes);
}

std::string path_beside(const std::string& file, std::string name) {
  std::ranges::replace(name, '\\', '/');  // as typed on Windows
  return (std::filesystem::path(file).parent_path() / name).string();
}

std::string_view trimmed(std::string_view text) {
  for (std::size_t before = 0; before != text.size();) {
    before = text.size();
    for (const std::string_view space : {" ", "\t", "\u00a0"}) {
      if (text.starts_with(space)) text.remove_prefix(space.size());
      if (text.ends_with(space)) text.remove_suffix(space.size());
    }
  }
  return text;
}

std::string lower_case(std::string_view text) {
  std::string lower(text);
  for (char& c : lower) {
    if (c >= 'A' && c <= 'Z') c = static_cast<char>(c - 'A' + 'a');
  }
  return lower;
}

std::string in_quotes(std::string_view text) {
  constexpr std::size_t kMaxQuotedBytes = 100;
  return fmt::format("\"{}{}\"", printable(text.substr(0, kMaxQuotedBytes)),
                     text.size() > kMaxQuotedBytes ? "…" : "");
}

}  // namespace switchback
