// Codes a quantized state by how it differs from a prediction made from an earlier one.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

#include "proto/archive/bit_stream.h"
#include "proto/state/quantized_state.h"

namespace switchback {

struct Baseline {
  const QuantizedState* state = nullptr;  // null sends the state in full
  double age = 0;                         // seconds from it to the state
};

// A state's difference from a baseline in the usual case, where each number is near its prediction
// and nothing discrete has changed. Worked out once, it can be written to many snapshots.
struct SmallDelta {
  std::uint16_t count = 0;
  std::array<std::uint16_t, 48> sizes{};  // for the twelve numbers of the body and then the reals
};

// Returns false if this is not such a case.
bool find_small_delta(const QuantizedState& state, const Baseline& baseline, SmallDelta& delta);

// It learns how large each number's differences tend to be, and fits its codes to that. So use a
// new one for each snapshot, and read states in the order in which they were written.
class DeltaCoder {
 public:
  DeltaCoder();

  void write(BitWriter& bits, const QuantizedState& state, const Baseline& baseline);
  // The same bits as for the state and the baseline that it came from.
  void write(BitWriter& bits, const SmallDelta& delta);
  // The numbers are unchecked until they are dequantized. A baseline has passed that check.
  void read(BitReader& bits, QuantizedState& state, const Baseline& baseline);

 private:
  template <class Bits, class State>
  void code(Bits& bits, State& state, const Baseline& baseline);

  // For the twelve numbers of the body and then the reals, four times the recent mean size.
  std::array<std::uint32_t, 64> sizes_{};
};

}  // namespace switchback
