// A lossless rewriting of terrain heights into bytes that compress well.
#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "proto/archive/bit_stream.h"

namespace switchback {

void write_heights(BitWriter& bits, std::span<const float> heights, std::size_t columns);
// At most kMaxGridSamples, with any bit patterns. Malformed bytes fail the reader.
std::vector<float> read_heights(BitReader& bits, std::size_t columns);

}  // namespace switchback
