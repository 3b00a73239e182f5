// A file with no header as heights: unsigned numbers of 8 or 16 bits, or floats of 32.
#include <fmt/core.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <fstream>
#include <limits>
#include <string>
#include <vector>

#include "common/content/text/text_file.h"
#include "common/core/assert.h"
#include "common/core/error.h"
#include "common/core/scalar.h"
#include "server/tools/import/terrain/raster.h"

namespace switchback::importer {
namespace {

// In the wrong order, neighbors differ wildly.
ByteOrder guess_order(const std::string& path, int bits, int columns, std::int64_t rows) {
  const auto roughness = [&](ByteOrder order) {
    constexpr int kRowsTried = 16;
    double sum = 0;
    std::vector<double> values(static_cast<std::size_t>(columns));
    for (std::int64_t tried = 0; tried < kRowsTried; ++tried) {
      read_raw(path, bits, order, tried * rows / kRowsTried * columns, values);
      for (std::size_t i = 1; i < values.size(); ++i) {
        // A float that is next to nothing is as wrong as a huge one.
        const bool is_tiny = values[i] != 0 && std::abs(values[i]) < 1e-20;
        sum += is_tiny ? 1e5 : std::fmin(std::abs(values[i] - values[i - 1]), 1e5);
      }
    }
    return sum;
  };
  // Eight bits that were shifted up look smoother when swapped, though they are not.
  std::vector<double> middle(static_cast<std::size_t>(columns));
  read_raw(path, bits, ByteOrder::kBig, rows / 2 * columns, middle);
  if (bits < 32 && std::ranges::max(middle) < 256) return ByteOrder::kLittle;
  return 2 * roughness(ByteOrder::kBig) < roughness(ByteOrder::kLittle) ? ByteOrder::kBig
                                                                        : ByteOrder::kLittle;
}

std::optional<std::int64_t> side_of_square(std::int64_t bytes, int bits) {
  const std::int64_t side = std::llround(std::sqrt(static_cast<double>(bytes) * 8 / bits));
  return side * side * (bits / 8) == bytes ? std::optional(side) : std::nullopt;
}

// Up to 4,000,000 samples from the middle of a file, starting on a multiple of 4 bytes.
std::vector<double> middle_samples(const std::string& path, std::int64_t bytes, int bits,
                                   ByteOrder order) {
  const std::int64_t count = bytes / (bits / 8);
  std::vector<double> values(static_cast<std::size_t>(std::min<std::int64_t>(count, 4'000'000)));
  read_raw(path, bits, order, (count - std::ssize(values)) / 8 * 4, values);
  return values;
}

// The mean squared difference of values that lie `lag` apart, from some 20,000 pairs. Each starts
// at `lane` past a multiple of `lanes`.
double roughness_at(const std::vector<double>& values, std::int64_t lag, std::size_t lane = 0,
                    std::size_t lanes = 1) {
  const auto apart = static_cast<std::size_t>(lag);
  const std::size_t stride = (values.size() / lanes / 20'000 | 1) * lanes;
  double sum = 0;
  double pairs = 0;
  for (std::size_t i = lane; i + apart < values.size(); i += stride) {
    sum += std::fmin(square(values[i + apart] - values[i]), 1e10);
    ++pairs;
  }
  return pairs > 0 ? sum / pairs : std::numeric_limits<double>::infinity();
}

// A sample's high byte is far more like that of the next sample than like the byte beside it.
int likely_bits(const std::string& path, std::int64_t bytes) {
  const std::vector<double> values = middle_samples(path, bytes, 8, ByteOrder::kLittle);
  const auto smoothest = [&](std::size_t size) {
    double least = std::numeric_limits<double>::infinity();
    for (std::size_t lane = 0; lane < size; ++lane) {
      least = std::min(least, roughness_at(values, static_cast<std::int64_t>(size), lane, size));
    }
    return least;
  };
  if (4 * smoothest(4) < std::min(smoothest(1), smoothest(2))) return 32;
  const bool is_doubled_byte = roughness_at(values, 1, 0, 2) == 0;
  return is_doubled_byte || 4 * smoothest(2) < smoothest(1) ? 16 : 8;
}

// The options for the layout in which the samples are most like ground, if there is one. Many
// layouts have the right number of bytes, and all but one of them read as noise.
std::string layout_advice(const std::string& path, std::int64_t bytes, int given_bits) {
  const int bits = likely_bits(path, bytes);
  if (bytes % (bits / 8) != 0) return "";
  const std::int64_t count = bytes / (bits / 8);
  const auto side = static_cast<int>(std::sqrt(static_cast<double>(count)));
  const auto values = middle_samples(path, bytes, bits, guess_order(path, bits, side, side));

  // A sample is much like the one below it. Only sides within 64 to 1 are tried.
  constexpr double kRougherThanAlongRows = 400;
  double least = kRougherThanAlongRows * roughness_at(values, 1);
  std::string advice;
  for (std::int64_t columns = std::max(side / 8, 2); columns <= std::int64_t{8} * side; ++columns) {
    if (count % columns != 0 || count == columns) continue;
    const double roughness = roughness_at(values, columns) * (columns * columns == count ? 0.3 : 1);
    if (roughness >= least) continue;
    least = roughness;
    advice = fmt::format("; its samples look like `--size {}x{}{}`", columns, count / columns,
                         bits == given_bits ? "" : fmt::format(" --bits {}", bits));
  }
  return advice;
}

Window find_size(const TerrainOptions& options, int bits, ImportJob& job) {
  const auto bytes = static_cast<std::int64_t>(std::filesystem::file_size(job.source()));
  if (const auto& size = options.size) {
    const std::int64_t needed = std::int64_t{size->columns} * size->rows * (bits / 8);
    if (needed == bytes) return *size;
    job.refuse(fmt::format("has {} bytes, but {} by {} samples of {} bits take {} bytes{}", bytes,
                           size->columns, size->rows, bits, needed,
                           layout_advice(job.source(), bytes, bits)));
  }
  const auto side = side_of_square(bytes, bits);
  if (!side) {
    job.refuse(fmt::format("has {} bytes, which is no square of {}-bit samples; give --size WxH{}",
                           bytes, bits, layout_advice(job.source(), bytes, bits)));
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

void read_raw(const std::string& path, int bits, ByteOrder order, std::int64_t first,
              std::span<double> values) {
  SB_ASSERT(bits == 8 || bits == 16 || bits == 32);
  const auto size = static_cast<std::size_t>(bits / 8);
  std::string bytes(values.size() * size, '\0');
  std::ifstream stream(path, std::ios::binary);
  if (!stream.seekg(first * (bits / 8)).read(bytes.data(), std::ssize(bytes))) {
    throw InputError(path + ": cannot be read to its end");
  }
  for (std::size_t i = 0; i < values.size(); ++i) {
    std::uint32_t word = 0;
    for (std::size_t byte = 0; byte < size; ++byte) {
      const std::size_t at = order == ByteOrder::kBig ? byte : size - 1 - byte;
      word = word << 8 | static_cast<unsigned char>(bytes[i * size + at]);
    }
    values[i] = size == 4 ? double{std::bit_cast<float>(word)} : word;
  }
}

Raster open_raw(const TerrainOptions& options, ImportJob& job) {
  const int bits = options.bits != 0 ? options.bits : bits_by_name(job.source());
  const Window size = find_size(options, bits, job);
  Raster raster{.columns = size.columns, .rows = size.rows};
  decode_colors(nullptr, options, raster, job);
  if (bits < 32) {
    raster.white = (1 << bits) - 1;
  } else {
    raster.may_be_normalized = true;
    job.assume("its heights are in meters (--height-scale)");
  }

  ByteOrder order = options.byte_order;
  if (order == ByteOrder::kGuess && bits > 8) {
    order = guess_order(job.source(), bits, size.columns, size.rows);
    job.assume(
        fmt::format("it is {}-endian (--byte-order)", order == ByteOrder::kBig ? "big" : "little"));
  }
  raster.read = [=, path = job.source()](int row, int column, std::span<double> values) {
    read_raw(path, bits, order, std::int64_t{row} * size.columns + column, values);
  };
  return raster;
}

}  // namespace switchback::importer
