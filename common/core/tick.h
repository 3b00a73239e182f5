// Simulated time, which is a count of ticks at a fixed rate.
#pragma once

#include <cstdint>

namespace switchback {

// The state "at tick N" is the one after step N. 64 bits never wrap.
using Tick = std::int64_t;

inline constexpr int kDefaultTickRate = 60;  // Hz
inline constexpr int kMinTickRate = 20;
inline constexpr int kMaxTickRate = 1000;

}  // namespace switchback
