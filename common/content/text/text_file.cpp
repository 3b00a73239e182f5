#include "common/content/text/text_file.h"

#include <fmt/core.h>
#include <iconv.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <cstdint>
#include <filesystem>
#include <memory>
#include <optional>
#include <system_error>
#include <utility>

#include "common/core/error.h"
#include "common/core/input_file.h"
#include "common/core/log.h"

namespace switchback {
namespace {

[[noreturn]] void refuse(const std::string& file, std::string_view reason) {
  throw InputError(fmt::format("{}: {}", printable(file), reason));
}

// Nothing when the bytes are not text in that encoding.
std::optional<std::string> to_utf8(std::string_view bytes, const char* encoding) {
  iconv_t opened = iconv_open("UTF-8", encoding);
  if (reinterpret_cast<std::intptr_t>(opened) == -1) return std::nullopt;
  const std::unique_ptr<void, int (*)(iconv_t)> converter(opened, iconv_close);
  // UTF-16 grows by half at most. What grows more is megabytes of symbols, with few letters or
  // digits.
  const std::size_t most = bytes.size() + std::max(bytes.size() / 2, kMebibyte);
  std::string text;
  text.reserve(std::min(most, 3 * bytes.size()));
  char* from = const_cast<char*>(bytes.data());  // iconv only reads it
  std::array<char, 16384> chunk{};
  for (std::size_t unread = bytes.size(); unread > 0;) {
    char* to = chunk.data();
    std::size_t room = chunk.size();
    iconv(converter.get(), &from, &unread, &to, &room);
    const std::size_t made = chunk.size() - room;
    if (made == 0 || text.size() + made > most) return std::nullopt;
    text.append(chunk.data(), made);
  }
  return text;
}

std::optional<std::string> from_any_encoding(std::string_view bytes) {
  // With no byte order mark, UTF-16 shows in the zero half of a first character that is ASCII.
  const std::size_t first_zero = bytes.find('\0');
  if (bytes.starts_with("\xff\xfe") || first_zero == 1) return to_utf8(bytes, "UTF-16LE");
  if (bytes.starts_with("\xfe\xff") || first_zero == 0) return to_utf8(bytes, "UTF-16BE");
  if (auto text = to_utf8(bytes, "UTF-8")) return text;
  return to_utf8(bytes, "WINDOWS-1252");
}

void make_line_ends_plain(std::string& text) {
  std::size_t size = 0;
  char previous = 0;
  for (const char c : text) {
    if (c != '\n' || previous != '\r') text[size++] = c == '\r' ? '\n' : c;
    previous = c;
  }
  text.resize(size);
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

std::string decode_text(std::string_view bytes, const std::string& file) {
  if (bytes.starts_with("PK\x03\x04")) {
    refuse(file, "is a spreadsheet or an archive, not text; save it as plain text or CSV");
  }
  std::optional<std::string> decoded = from_any_encoding(bytes);
  if (!decoded || decoded->find('\0') != std::string::npos) {
    refuse(file, "is not text in UTF-8, UTF-16 or Windows-1252");
  }
  constexpr std::string_view kByteOrderMark = "\xef\xbb\xbf";
  std::string text = std::move(*decoded);
  std::string_view content = text;
  while (content.starts_with(kByteOrderMark)) content.remove_prefix(kByteOrderMark.size());
  text.erase(0, text.size() - content.size());
  if (text.ends_with('\x1a')) text.pop_back();  // the end mark of DOS
  make_line_ends_plain(text);
  return text;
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
