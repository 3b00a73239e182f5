// wxWidgets' base library chooses the encoding by fixed rules. Statistical detectors, such as
// ICU's, misread a UTF-8 file that has one accent among English words.
#include "common/text/text_decoder.h"

#include <fmt/core.h>
#include <wx/convauto.h>

#include <algorithm>
#include <cstddef>
#include <mutex>
#include <utility>

#include "common/core/error.h"
#include "common/core/text.h"

namespace switchback {
namespace {

// A decoded character takes four bytes, so a large file is decoded in slices.
constexpr std::size_t kSliceBytes = std::size_t{256} << 10;

// Ends after two bytes under 128, at a multiple of four. No encoding has a character across that.
std::string_view first_slice(std::string_view bytes) {
  std::size_t size = kSliceBytes;
  const std::size_t max_size = std::min(bytes.size(), 4 * kSliceBytes);
  while (size < max_size && ((bytes[size - 1] | bytes[size - 2]) & 0x80) != 0) size += 4;
  return size + 4 > bytes.size() ? bytes : bytes.substr(0, size);
}

}  // namespace

std::string decode_text(std::string_view bytes, std::string_view file) {
  const auto refusal = [&](std::string_view reason) {
    return InputError(fmt::format("{}: {}", printable(file), reason));
  };
  if (bytes.starts_with("PK\x03\x04")) {
    throw refusal("is a spreadsheet or an archive, not text; save it as plain text or CSV");
  }
  // wxWidgets fails on an empty text that has a byte order mark.
  if (bytes == "\xef\xbb\xbf" || bytes == "\xff\xfe" || bytes == "\xfe\xff") return "";
  // UTF-16 grows by half at most. What grows more is megabytes of symbols.
  const std::size_t max_size = bytes.size() + std::max(bytes.size() / 2, 4 * kSliceBytes);
  std::string text;
  text.reserve(bytes.size());
  const wxConvAuto decoder(wxFONTENCODING_CP1252);
  for (char previous = 0; !bytes.empty();) {
    const std::string_view slice = first_slice(bytes);
    bytes.remove_prefix(slice.size());
    static std::mutex mutex;  // wxWidgets caches its code pages without a lock
    const std::scoped_lock lock(mutex);
    std::size_t size = 0;
    const wxWCharBuffer wide = decoder.cMB2WC(slice.data(), slice.size(), &size);
    const wxCharBuffer utf8 = wide ? wxConvUTF8.cWC2MB(wide, size, &size) : wxCharBuffer();
    if (!utf8 || text.size() + size > max_size) {
      throw refusal("is not text in UTF-8, UTF-16 or Windows-1252; save it as UTF-8");
    }
    for (const char c : std::string_view(utf8, size)) {
      if (std::exchange(previous, c) != '\r' || c != '\n') text += c == '\r' ? '\n' : c;
    }
  }
  if (text.find('\0') != std::string::npos) {
    throw refusal(
        "is not text, or is UTF-16 with no byte order mark: it has zero bytes. Save it as UTF-8");
  }
  if (text.ends_with('\x1a')) text.pop_back();  // DOS's end-of-file mark
  return text;
}

}  // namespace switchback
