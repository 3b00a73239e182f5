// Each height becomes an integer that rises with it: its rank among the distinct heights when those
// are few, as from a 16-bit image, and otherwise its bits. Differencing along both axes leaves the
// error of predicting west + south - southwest, and smooth ground gains from a second pass. The
// small numbers that remain are stored one byte plane after another.
#include "proto/content/height_coding.h"

#include <algorithm>
#include <bit>
#include <cstdint>
#include <unordered_map>

#include "common/core/assert.h"
#include "common/level/height_grid.h"
#include "proto/archive/schema.h"

namespace switchback {
namespace {

using Codes = std::vector<std::uint32_t>;

constexpr std::size_t kMaxPalette = 65536;
constexpr std::size_t kMaxPasses = 2;
constexpr std::uint32_t kSignBit = 0x8000'0000;

std::uint32_t ordered_code(float height) {
  const auto bits = std::bit_cast<std::uint32_t>(height);
  return (bits & kSignBit) != 0 ? ~bits : bits | kSignBit;
}

float height_of(std::uint32_t code) {
  return std::bit_cast<float>((code & kSignBit) != 0 ? code & ~kSignBit : ~code);
}

// Returns the distinct codes in order, or nothing, changing nothing, if there are too many.
Codes replace_by_ranks(Codes& codes) {
  std::unordered_map<std::uint32_t, std::uint32_t> ranks;
  Codes palette;
  for (const std::uint32_t code : codes) {
    if (ranks.try_emplace(code).second) palette.push_back(code);
    if (palette.size() > kMaxPalette) return {};
  }
  std::ranges::sort(palette);
  for (std::uint32_t rank = 0; rank < palette.size(); ++rank) ranks[palette[rank]] = rank;
  for (std::uint32_t& code : codes) code = ranks[code];
  return palette;
}

// These wrap around, so each undoes the other exactly.
void difference(Codes& codes, std::size_t stride) {
  for (std::size_t i = codes.size(); i-- > stride;) codes[i] -= codes[i - stride];
}
// Heights are decoded where they will lie, so a code may be held in the bits of a float.
template <class Code>
void accumulate(std::vector<Code>& codes, std::size_t stride) {
  for (std::size_t i = stride; i < codes.size(); ++i) {
    codes[i] = std::bit_cast<Code>(std::bit_cast<std::uint32_t>(codes[i]) +
                                   std::bit_cast<std::uint32_t>(codes[i - stride]));
  }
}

std::uint32_t folded(std::uint32_t code) {
  return static_cast<std::uint32_t>(zigzag(static_cast<std::int32_t>(code)));
}

std::size_t cost_in_bits(const Codes& codes) {
  std::size_t total = 0;
  for (const std::uint32_t code : codes) {
    total += static_cast<std::size_t>(32 - std::countl_zero(folded(code)));
  }
  return total;
}

void write_planes(BitWriter& bits, const Codes& codes) {
  write_varint(bits, codes.size());
  for (int shift = 0; shift < 32; shift += 8) {
    for (const std::uint32_t code : codes) bits.write_bits(folded(code) >> shift, 8);
  }
}

template <class Code>
std::vector<Code> read_planes(BitReader& bits, std::size_t max_count) {
  std::vector<Code> codes(read_index(bits, std::min(max_count, bits.bits_left() / 32) + 1));
  for (int shift = 0; shift < 32; shift += 8) {
    for (Code& code : codes) {
      std::uint64_t sum = std::bit_cast<std::uint32_t>(code) | bits.read_bits(8) << shift;
      if (shift == 24) sum = static_cast<std::uint64_t>(unzigzag(sum));
      code = std::bit_cast<Code>(static_cast<std::uint32_t>(sum));
    }
  }
  return codes;
}

}  // namespace

void write_heights(BitWriter& bits, std::span<const float> heights, std::size_t columns) {
  SB_ASSERT(columns > 0);
  Codes codes(heights.size());
  std::ranges::transform(heights, codes.begin(), ordered_code);
  Codes palette = replace_by_ranks(codes);
  difference(palette, 1);
  write_planes(bits, palette);

  std::size_t passes = 0;
  for (; passes < kMaxPasses; ++passes) {
    const std::size_t before = cost_in_bits(codes);
    difference(codes, 1);
    difference(codes, columns);
    if (cost_in_bits(codes) < before) continue;
    accumulate(codes, columns);
    accumulate(codes, 1);
    break;
  }
  write_varint(bits, passes);
  write_planes(bits, codes);
}

std::vector<float> read_heights(BitReader& bits, std::size_t columns) {
  Codes palette = read_planes<std::uint32_t>(bits, kMaxPalette);
  accumulate(palette, 1);
  const std::size_t passes = read_index(bits, kMaxPasses + 1);
  std::vector<float> heights = read_planes<float>(bits, kMaxGridSamples);
  for (std::size_t pass = 0; pass < passes; ++pass) {
    accumulate(heights, columns);
    accumulate(heights, 1);
  }
  for (float& height : heights) {
    const auto code = std::bit_cast<std::uint32_t>(height);
    if (!palette.empty() && code >= palette.size()) {
      bits.fail();
      break;
    }
    height = height_of(palette.empty() ? code : palette[code]);
  }
  return heights;
}

}  // namespace switchback
