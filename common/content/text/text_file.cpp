#include "common/content/text/text_file.h"

#include <fmt/core.h>

#include <algorithm>
#include <cerrno>
#include <cstdint>
#include <filesystem>
#include <system_error>

#include "common/core/error.h"
#include "common/core/input_file.h"
#include "common/core/log.h"

namespace switchback {
namespace {

[[noreturn]] void refuse(const std::string& file, std::string_view reason) {
  throw InputError(fmt::format("{}: {}", printable(file), reason));
}

}  // namespace

std::string read_file(const std::string& path, std::size_t max_bytes) {
  std::error_code error;
  if (std::filesystem::is_directory(path, error)) refuse(path, "is a folder, not a file");
  const InputFile file = open_input(path);
  if (!file) refuse(path, "cannot be read: " + std::generic_category().message(errno));

  const std::string too_large = fmt::format("is over the limit of {} MiB", max_bytes / kMebibyte);
  const std::uintmax_t size = std::filesystem::file_size(path, error);
  if (!error && size > max_bytes) refuse(path, too_large);
  std::string bytes;
  if (!error) bytes.reserve(size);
  std::string chunk(kMebibyte / 16, '\0');
  while (std::feof(file.get()) == 0) {  // a pipe has no size to ask for
    const std::size_t count = std::fread(chunk.data(), 1, chunk.size(), file.get());
    if (std::ferror(file.get()) != 0) refuse(path, "cannot be read to its end");
    if (bytes.size() + count > max_bytes) refuse(path, too_large);
    bytes.append(chunk, 0, count);
  }
  return bytes;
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
  constexpr std::size_t kLongest = 100;
  return fmt::format("\"{}{}\"", printable(text.substr(0, kLongest)),
                     text.size() > kLongest ? "…" : "");
}

}  // namespace switchback
