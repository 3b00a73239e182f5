// Eight floats that go through the same arithmetic at once. All that quad.h says of a `Quad` holds.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

#include "common/core/quad_lanes.h"

namespace switchback {

inline constexpr std::size_t kOctetLanes = 8;

// GCC would keep a vector that is wider than NEON's registers in memory.
#ifdef __aarch64__
inline constexpr std::size_t kRegisterLanes = 4;
#else
inline constexpr std::size_t kRegisterLanes = 8;
#endif

using FloatRegister = float __attribute__((vector_size(4 * kRegisterLanes)));
using IntRegister = std::int32_t __attribute__((vector_size(4 * kRegisterLanes)));

template <class Lane, class Register>
struct alignas(32) EightLanes {
  std::array<Register, kOctetLanes / kRegisterLanes> parts;

  EightLanes() = default;
  EightLanes(Lane each) {  // NOLINT(*-explicit-*): as in `2 * octet`
    for (Register& part : parts) part = each - Register{};
  }
  Lane operator[](std::size_t lane) const {
    return parts[lane / kRegisterLanes][lane % kRegisterLanes];
  }
  void set(std::size_t lane, Lane value) {
    parts[lane / kRegisterLanes][lane % kRegisterLanes] = value;
  }
};
using Octet = EightLanes<float, FloatRegister>;
using OctetBits = EightLanes<std::int32_t, IntRegister>;  // a comparison sets all of them or none

// Returns the value of an expression in `i` for each register.
#define SWITCHBACK_EACH_PART(Result, expression)                                        \
  Result result;                                                                        \
  for (std::size_t i = 0; i < result.parts.size(); ++i) result.parts[i] = (expression); \
  return result
#define SWITCHBACK_OPERATOR(Result, Operand, op)                  \
  inline Result operator op(const Operand& a, const Operand& b) { \
    SWITCHBACK_EACH_PART(Result, a.parts[i] op b.parts[i]);       \
  }
SWITCHBACK_OPERATOR(Octet, Octet, +)
SWITCHBACK_OPERATOR(Octet, Octet, -)
SWITCHBACK_OPERATOR(Octet, Octet, *)
SWITCHBACK_OPERATOR(Octet, Octet, /)
SWITCHBACK_OPERATOR(OctetBits, Octet, >)
SWITCHBACK_OPERATOR(OctetBits, OctetBits, &)
SWITCHBACK_OPERATOR(OctetBits, OctetBits, |)
inline Octet operator-(const Octet& a) { SWITCHBACK_EACH_PART(Octet, -a.parts[i]); }
inline OctetBits nonzero(const OctetBits& a) { SWITCHBACK_EACH_PART(OctetBits, a.parts[i] != 0); }
inline Octet choose(const OctetBits& mask, const Octet& yes, const Octet& no) {
  SWITCHBACK_EACH_PART(Octet, mask.parts[i] < 0 ? yes.parts[i] : no.parts[i]);
}
inline Octet min(const Octet& a, const Octet& b) {
  SWITCHBACK_EACH_PART(Octet, b.parts[i] < a.parts[i] ? b.parts[i] : a.parts[i]);
}
inline Octet max(const Octet& a, const Octet& b) {
  SWITCHBACK_EACH_PART(Octet, a.parts[i] < b.parts[i] ? b.parts[i] : a.parts[i]);
}
inline Octet abs(const Octet& a) {
  SWITCHBACK_EACH_PART(Octet, reinterpret_cast<FloatRegister>(
                                  reinterpret_cast<IntRegister>(a.parts[i]) & INT32_MAX));
}

// In each half, takes lanes `From` and the next from `a` and `b` by turns.
template <int From>
Octet interleave(const Octet& a, const Octet& b) {
#ifdef __aarch64__
  SWITCHBACK_EACH_PART(
      Octet, __builtin_shufflevector(a.parts[i], b.parts[i], From, From + 4, From + 1, From + 5));
#else
  SWITCHBACK_EACH_PART(
      Octet, __builtin_shufflevector(a.parts[i], b.parts[i], From, From + 8, From + 1, From + 9,
                                     From + 4, From + 12, From + 5, From + 13));
#endif
}
#undef SWITCHBACK_OPERATOR
#undef SWITCHBACK_EACH_PART

// Octets from their halves, and back.
#ifdef __aarch64__
inline Octet join(const FourFloats& low, const FourFloats& high) {
  Octet both;
  both.parts = {low, high};
  return both;
}
inline FourFloats low_half(const Octet& a) { return a.parts[0]; }
inline FourFloats high_half(const Octet& a) { return a.parts[1]; }
#else
inline Octet join(const FourFloats& low, const FourFloats& high) {
  Octet both;
  both.parts[0] = __builtin_shufflevector(low, high, 0, 1, 2, 3, 4, 5, 6, 7);
  return both;
}
inline FourFloats low_half(const Octet& a) {
  return __builtin_shufflevector(a.parts[0], a.parts[0], 0, 1, 2, 3);
}
inline FourFloats high_half(const Octet& a) {
  return __builtin_shufflevector(a.parts[0], a.parts[0], 4, 5, 6, 7);
}
#endif

inline Octet sqrt(const Octet& a) {
  Octet roots = a;
  for (std::size_t lane = 0; lane < kOctetLanes; ++lane) roots.set(lane, __builtin_sqrtf(a[lane]));
  return roots;
}

// The bits that any lane has.
inline std::uint32_t bits_in_any_lane(const OctetBits& a) {
  using Halves = std::uint64_t __attribute__((vector_size(16)));
  const auto halves = __builtin_bit_cast(std::array<Halves, 2>, a);
  const Halves four = halves[0] | halves[1];
  const std::uint64_t two = four[0] | four[1];
  return static_cast<std::uint32_t>(two | two >> 32);
}
inline bool any_lane(const OctetBits& mask) { return bits_in_any_lane(mask) != 0; }

// Turns the rows of each half's 4 × 4 into its columns.
inline std::array<Octet, 4> transposed(const std::array<Octet, 4>& rows) {
  const std::array low{interleave<0>(rows[0], rows[2]), interleave<0>(rows[1], rows[3])};
  const std::array high{interleave<2>(rows[0], rows[2]), interleave<2>(rows[1], rows[3])};
  return {interleave<0>(low[0], low[1]), interleave<2>(low[0], low[1]),
          interleave<0>(high[0], high[1]), interleave<2>(high[0], high[1])};
}

// Four octets, from four floats for each lane.
template <class Get>
std::array<Octet, 4> load_lanes(const Get& get) {
  return transposed(
      {join(get(0), get(4)), join(get(1), get(5)), join(get(2), get(6)), join(get(3), get(7))});
}

template <class Get>
void store_lanes(const std::array<Octet, 4>& octets, const Get& get) {
  const std::array<Octet, 4> rows = transposed(octets);
#pragma GCC unroll 4
  for (std::size_t i = 0; i < 4; ++i) {
    get(i) = low_half(rows[i]);
    get(i + 4) = high_half(rows[i]);
  }
}

struct Octet3 {
  Octet x;
  Octet y;
  Octet z;
};

inline Octet3 operator+(const Octet3& a, const Octet3& b) {
  return {a.x + b.x, a.y + b.y, a.z + b.z};
}
inline Octet3 operator-(const Octet3& a, const Octet3& b) {
  return {a.x - b.x, a.y - b.y, a.z - b.z};
}
inline Octet3 operator*(const Octet3& a, const Octet& s) { return {a.x * s, a.y * s, a.z * s}; }
inline Octet dot(const Octet3& a, const Octet3& b) { return a.x * b.x + a.y * b.y + a.z * b.z; }
inline Octet3 cross(const Octet3& a, const Octet3& b) {
  return {a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}
inline Octet3 choose(const OctetBits& mask, const Octet3& yes, const Octet3& no) {
  return {choose(mask, yes.x, no.x), choose(mask, yes.y, no.y), choose(mask, yes.z, no.z)};
}

}  // namespace switchback
