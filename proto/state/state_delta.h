// Codes a quantized state by how it differs from a prediction made from an earlier one. The code
// depends on nothing else, so one that is worked out once can go into many snapshots.
#pragma once

#include "proto/archive/bit_stream.h"
#include "proto/state/quantized_state.h"

namespace switchback {

struct Baseline {
  const QuantizedState* state = nullptr;  // null sends the state in full
  double age = 0;                         // seconds from it to the state
  Precision precision{};                  // at which the reader was sent it
};

// The reader gets the numbers rounded to `precision`. Returns where the code lies.
BitRange write_delta(BitWriter& bits, const QuantizedState& state, Precision precision,
                     const Baseline& baseline);

// The numbers are unchecked until they are dequantized. A baseline has passed that check.
Precision read_delta(BitReader& bits, QuantizedState& state, const Baseline& baseline);

}  // namespace switchback
