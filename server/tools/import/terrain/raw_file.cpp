#include "server/tools/import/terrain/raw_file.h"

#include <bit>
#include <cstddef>

#include "common/core/assert.h"
#include "common/core/error.h"

namespace switchback::importer {

RawFile::RawFile(const std::string& path, int bits)
    : path_(path), stream_(path, std::ios::binary), sample_bytes_(bits / 8) {
  SB_ASSERT(bits == 8 || bits == 16 || bits == 32);
}

void RawFile::read(std::int64_t first, ByteOrder order, std::span<double> values) {
  const auto size = static_cast<std::size_t>(sample_bytes_);
  std::string bytes(values.size() * size, '\0');
  stream_.seekg(first * sample_bytes_);
  if (!stream_.read(bytes.data(), std::ssize(bytes))) {
    throw InputError(path_ + ": cannot be read to its end");
  }
  for (std::size_t i = 0; i < values.size(); ++i) {
    std::uint32_t bits = 0;
    for (std::size_t byte = 0; byte < size; ++byte) {
      const std::size_t at = order == ByteOrder::kBig ? byte : size - 1 - byte;
      bits = bits << 8 | static_cast<unsigned char>(bytes[i * size + at]);
    }
    values[i] = size == 4 ? double{std::bit_cast<float>(bits)} : bits;
  }
}

}  // namespace switchback::importer
