#include "common/net/small_file.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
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

void write_private_file(const std::string& path, std::string_view text) {
  std::string draft = path + ".XXXXXX";
  const int file = mkostemp(draft.data(), O_CLOEXEC);  // with mode 0600
  errno = file < 0 ? errno : ENOSPC;                   // a short write sets none
  const bool written = file >= 0 &&
                       write(file, text.data(), text.size()) == static_cast<ssize_t>(text.size()) &&
                       fsync(file) == 0 && std::rename(draft.c_str(), path.c_str()) == 0;
  const int error = errno;
  if (file >= 0) close(file);
  if (written) return;
  if (file >= 0) unlink(draft.c_str());
  throw std::system_error(error, std::generic_category(), "cannot write " + path);
}

FolderLock::FolderLock(const std::string& path) {
  std::string folder = path.starts_with('/') ? "/" : ".";
  int error = 0;
  for (std::size_t end = path.find('/', 1); end != std::string::npos;
       end = path.find('/', end + 1)) {
    folder = path.substr(0, end);
    if (mkdir(folder.c_str(), S_IRWXU) != 0 && errno != EEXIST && error == 0) error = errno;
  }
  descriptor_ = open(folder.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC);
  if (descriptor_ < 0) {
    throw std::system_error(error != 0 ? error : errno, std::generic_category(),
                            "cannot make the folder " + folder);
  }
  flock(descriptor_, LOCK_EX);
}

FolderLock::~FolderLock() {
  fsync(descriptor_);  // makes a rename in the folder durable
  close(descriptor_);
}

std::string as_utf8(std::string_view text) {
  if (text.starts_with("\xff\xfe")) return from_utf16(text.substr(2), false);
  if (text.starts_with("\xfe\xff")) return from_utf16(text.substr(2), true);
  return std::string(text.starts_with("\xef\xbb\xbf") ? text.substr(3) : text);
}

std::vector<TextLine> content_lines(std::string_view text) {
  std::vector<TextLine> lines;
  for (std::size_t number = 1; !text.empty(); ++number) {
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
