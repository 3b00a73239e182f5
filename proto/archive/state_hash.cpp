#include "proto/archive/state_hash.h"

#include <sodium/crypto_shorthash.h>

#include <array>
#include <bit>

#include "proto/archive/bit_archive.h"

namespace switchback {
namespace {

// SipHash-2-4 of the exact encoding, with a key of zeros.
template <class State>
std::uint64_t hash_of(const State& state) {
  BitWriter bits;
  archive::BitOutput(bits, true).put(state);
  const std::array<std::uint8_t, crypto_shorthash_KEYBYTES> key{};
  std::array<std::uint8_t, crypto_shorthash_BYTES> hash{};
  crypto_shorthash(hash.data(), bits.bytes().data(), bits.byte_count(), key.data());
  return std::bit_cast<std::uint64_t>(hash);
}

}  // namespace

std::uint64_t state_hash(const WorldState& state) { return hash_of(state); }
std::uint64_t state_hash(const VehicleState& state) { return hash_of(state); }

}  // namespace switchback
