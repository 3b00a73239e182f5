// How a client says what it expects its own vehicle to be. While it is right, the server need not
// send that vehicle.
#pragma once

#include <cstdint>
#include <optional>

#include "common/core/tick.h"
#include "proto/archive/bit_stream.h"
#include "proto/archive/state_hash.h"

namespace switchback {

// One wrong prediction in 65,536 passes for right, and is corrected by the next snapshot.
using PredictionHash = std::uint16_t;
inline constexpr int kPredictionHashBits = 16;

// The tick is mixed in so that two states at rest cannot pass for each other twice running.
inline PredictionHash prediction_hash(const VehicleState& state, Tick tick) {
  const std::uint64_t odd = 2 * static_cast<std::uint64_t>(tick) + 1;
  return static_cast<PredictionHash>(state_hash(state) * odd >> (64 - kPredictionHashBits));
}

inline void write_prediction_hash(BitWriter& bits, std::optional<PredictionHash> hash) {
  bits.write_bool(hash.has_value());
  if (hash) bits.write_bits(*hash, kPredictionHashBits);
}

inline std::optional<PredictionHash> read_prediction_hash(BitReader& bits) {
  if (!bits.read_bool()) return std::nullopt;
  return static_cast<PredictionHash>(bits.read_bits(kPredictionHashBits));
}

}  // namespace switchback
