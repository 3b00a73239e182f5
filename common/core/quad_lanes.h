// Four numbers as the processor holds them, with the operators of GCC's vector types.
#pragma once

#include <cstddef>
#include <cstdint>

#ifdef __aarch64__
#include <arm_neon.h>
#endif

namespace switchback {

using FourFloats = float __attribute__((vector_size(16)));

#ifdef __aarch64__

// A NEON register has two lanes. GCC would keep a vector of four in memory, and compare its lanes
// one at a time.
template <class Lane, class Half>
struct RegisterPair {
  Half low, high;

  RegisterPair() = default;
  RegisterPair(Half first, Half second) : low(first), high(second) {}
  RegisterPair(Lane a, Lane b, Lane c, Lane d) : low{a, b}, high{c, d} {}
  Lane operator[](std::size_t lane) const { return lane < 2 ? low[lane] : high[lane - 2]; }
};
using DoubleLanes = RegisterPair<double, float64x2_t>;
using IntegerLanes = RegisterPair<std::int64_t, int64x2_t>;

#define SWITCHBACK_ON_HALVES(Result, Operand, op)                 \
  inline Result operator op(const Operand& a, const Operand& b) { \
    return {a.low op b.low, a.high op b.high};                    \
  }
SWITCHBACK_ON_HALVES(DoubleLanes, DoubleLanes, +)
SWITCHBACK_ON_HALVES(DoubleLanes, DoubleLanes, -)
SWITCHBACK_ON_HALVES(DoubleLanes, DoubleLanes, *)
SWITCHBACK_ON_HALVES(DoubleLanes, DoubleLanes, /)
SWITCHBACK_ON_HALVES(IntegerLanes, DoubleLanes, <)
SWITCHBACK_ON_HALVES(IntegerLanes, DoubleLanes, <=)
SWITCHBACK_ON_HALVES(IntegerLanes, DoubleLanes, ==)
SWITCHBACK_ON_HALVES(IntegerLanes, IntegerLanes, &)
SWITCHBACK_ON_HALVES(IntegerLanes, IntegerLanes, |)
SWITCHBACK_ON_HALVES(IntegerLanes, IntegerLanes, ^)
#undef SWITCHBACK_ON_HALVES
inline DoubleLanes operator-(const DoubleLanes& a) { return {-a.low, -a.high}; }
inline IntegerLanes operator~(const IntegerLanes& a) { return {~a.low, ~a.high}; }

#else

using DoubleLanes = double __attribute__((vector_size(32)));
using IntegerLanes = std::int64_t __attribute__((vector_size(32)));

#endif

}  // namespace switchback
