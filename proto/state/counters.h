// Arithmetic that wraps, for counters that send only their low bits and for numbers from outside.
#pragma once

#include <cstdint>

namespace switchback {

// Numbers the snapshots to one client.
using Sequence = std::int64_t;

// The number nearest to `near` whose low `bit_count` bits are `low`.
constexpr std::int64_t unwrap(std::uint64_t low, int bit_count, std::int64_t near) {
  const int unused = 64 - bit_count;
  const auto ahead = (low - static_cast<std::uint64_t>(near)) << unused;
  return near + (static_cast<std::int64_t>(ahead) >> unused);
}

// Sums wrap, so that no number from outside can overflow.
constexpr std::int64_t wrapping_sum(std::int64_t a, std::int64_t b) {
  return static_cast<std::int64_t>(static_cast<std::uint64_t>(a) + static_cast<std::uint64_t>(b));
}
constexpr std::int64_t wrapping_difference(std::int64_t a, std::int64_t b) {
  return static_cast<std::int64_t>(static_cast<std::uint64_t>(a) - static_cast<std::uint64_t>(b));
}

}  // namespace switchback
