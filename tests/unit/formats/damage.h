// Seeded damage to encoded bytes.
#pragma once

#include "common/core/bytes.h"
#include "common/core/random.h"

namespace switchback {

// One to three flipped bits, overwritten bytes, insertions or removals.
inline Bytes mutated(Bytes bytes, Random& random) {
  for (std::uint64_t edits = 1 + random.below(3); edits > 0 && !bytes.empty(); --edits) {
    const auto at = bytes.begin() + static_cast<std::ptrdiff_t>(random.below(bytes.size()));
    const auto noise = static_cast<std::uint8_t>(random.chance(0.3) ? 0xff : random.bits());
    switch (random.below(5)) {
      case 0:
        bytes.insert(at, noise);
        break;
      case 1:
        bytes.erase(at);
        break;
      case 2:
        *at = noise;
        break;
      default:
        *at ^= static_cast<std::uint8_t>(1U << random.below(8));
    }
  }
  return bytes;
}

}  // namespace switchback
