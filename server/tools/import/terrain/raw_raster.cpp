// A file with no header as heights: unsigned numbers of 8 or 16 bits, or floats of 32.
#include <fmt/core.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <fstream>
#include <memory>
#include <string>
#include <vector>

#include "common/content/text/text_file.h"
#include "common/core/error.h"
#include "server/tools/import/terrain/raster.h"

namespace switchback::importer {
namespace {

class RawFile {
 public:
  RawFile(const std::string& path, int sample_bytes)
      : path_(path), stream_(path, std::ios::binary), sample_bytes_(sample_bytes) {}

  void read(std::int64_t first, ByteOrder order, std::span<double> values) {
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

 private:
  std::string path_;
  std::ifstream stream_;
  int sample_bytes_;
};

// In the wrong order, neighbors differ wildly.
ByteOrder guess_order(RawFile& file, const Raster& raster) {
  const auto roughness = [&](ByteOrder order) {
    constexpr int kRowsTried = 16;
    double sum = 0;
    std::vector<double> values(static_cast<std::size_t>(raster.columns));
    for (std::int64_t tried = 0; tried < kRowsTried; ++tried) {
      file.read(tried * raster.rows / kRowsTried * raster.columns, order, values);
      for (std::size_t i = 1; i < values.size(); ++i) {
        // A float that is next to nothing is as wrong as a huge one.
        const bool is_tiny = values[i] != 0 && std::abs(values[i]) < 1e-20;
        sum += is_tiny ? 1e5 : std::fmin(std::abs(values[i] - values[i - 1]), 1e5);
      }
    }
    return sum;
  };
  // Eight bits that were shifted up look smoother when swapped, though they are not.
  std::vector<double> middle(static_cast<std::size_t>(raster.columns));
  file.read(std::int64_t{raster.rows} / 2 * raster.columns, ByteOrder::kBig, middle);
  if (raster.white && std::ranges::max(middle) < 256) return ByteOrder::kLittle;
  return 2 * roughness(ByteOrder::kBig) < roughness(ByteOrder::kLittle) ? ByteOrder::kBig
                                                                        : ByteOrder::kLittle;
}

std::optional<std::int64_t> side_of_square(std::int64_t bytes, int bits) {
  const std::int64_t side = std::llround(std::sqrt(static_cast<double>(bytes) * 8 / bits));
  return side * side * (bits / 8) == bytes ? std::optional(side) : std::nullopt;
}

// The options that would read the file as a square, if any.
std::string square_advice(std::int64_t bytes, int bits) {
  for (const int tried : {bits, 16, 8, 32}) {
    const auto side = side_of_square(bytes, tried);
    if (!side) continue;
    return fmt::format("; --size {0}x{0}{1} would fit", *side,
                       tried == bits ? "" : fmt::format(" --bits {}", tried));
  }
  return "";
}

Window find_size(const TerrainOptions& options, int bits, Job& job) {
  const auto bytes = static_cast<std::int64_t>(std::filesystem::file_size(job.source()));
  if (const auto& size = options.size) {
    const std::int64_t needed = std::int64_t{size->columns} * size->rows * (bits / 8);
    if (needed == bytes) return *size;
    job.refuse(fmt::format("has {} bytes, but {} by {} samples of {} bits take {} bytes{}", bytes,
                           size->columns, size->rows, bits, needed, square_advice(bytes, bits)));
  }
  const auto side = side_of_square(bytes, bits);
  if (!side) {
    job.refuse(fmt::format("has {} bytes, which is no square of {}-bit samples; give --size WxH{}",
                           bytes, bits, square_advice(bytes, bits)));
  }
  job.assume(fmt::format("it is {0} by {0} samples of {1} bits (--size, --bits)", *side, bits));
  return {.columns = static_cast<int>(*side), .rows = static_cast<int>(*side)};
}

int bits_by_name(const std::string& path) {
  const std::string name = lower_case(path);
  if (name.ends_with(".r32")) return 32;
  return name.ends_with(".r8") ? 8 : 16;
}

}  // namespace

Raster open_raw(const TerrainOptions& options, Job& job) {
  if (options.encoding != Encoding::kGray) job.refuse("is raw, and so has no colors to decode");
  const int bits = options.bits != 0 ? options.bits : bits_by_name(job.source());
  const Window size = find_size(options, bits, job);
  Raster raster{.columns = size.columns, .rows = size.rows};
  if (bits < 32) {
    raster.white = (1 << bits) - 1;
  } else {
    job.assume("its heights are in meters (--height-scale)");
  }

  const auto file = std::make_shared<RawFile>(job.source(), bits / 8);
  ByteOrder order = options.byte_order;
  if (order == ByteOrder::kGuess && bits > 8) {
    order = guess_order(*file, raster);
    job.assume(
        fmt::format("it is {}-endian (--byte-order)", order == ByteOrder::kBig ? "big" : "little"));
  }
  raster.read = [=](int row, int column, std::span<double> values) {
    file->read(std::int64_t{row} * size.columns + column, order, values);
  };
  return raster;
}

}  // namespace switchback::importer
