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

// It learns how large each number's differences tend to be, and fits its codes to that. So use a
// new one for each snapshot, and read states in the order in which they were written.
class DeltaCoder {
 public:
  DeltaCoder();

  void write(BitWriter& bits, const QuantizedState& state, const Baseline& baseline);
  // The numbers are unchecked until they are dequantized. A baseline has passed that check.
  void read(BitReader& bits, QuantizedState& state, const Baseline& baseline);

 private:
  template <class Bits, class State>
  void code(Bits& bits, State& state, const Baseline& baseline);

  // For the twelve numbers of the body and then the reals, four times the recent mean size.
  std::array<std::uint32_t, 64> sizes_{};
};

}  // namespace switchback
