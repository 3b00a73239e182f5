// Four doubles that go through the same arithmetic at once, as a vehicle's four wheels do.
//
// Each lane is rounded as a lone double is, and sums across lanes have a fixed order, so the bits
// do not depend on the instructions. Work on quads inside `vectorized`. A function that is not
// inline takes them by reference and returns none, since the paths pass them differently.
#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <cstring>

#include "common/core/quad_lanes.h"
#include "common/core/vec.h"

namespace switchback {

inline constexpr std::size_t kLanes = 4;

// The item of each lane. Spare lanes repeat the last.
template <class T>
using LaneItems = std::array<const T*, kLanes>;

template <class List>
auto lanes_from(const List& list, std::size_t first) {
  const auto at = [&](std::size_t lane) { return &list[std::min(first + lane, list.size() - 1)]; };
  return std::array{at(0), at(1), at(2), at(3)};
}

struct alignas(32) QuadMask {
  using Raw = IntegerLanes;
  Raw raw;  // all ones or all zeros

  template <class Test>
  static QuadMask of(const Test& test) {
    const auto at = [&](std::size_t lane) { return test(lane) ? std::int64_t{-1} : 0; };
    return {Raw{at(0), at(1), at(2), at(3)}};
  }
  bool operator[](std::size_t lane) const { return raw[lane] != 0; }
};

inline QuadMask operator&(const QuadMask& a, const QuadMask& b) { return {a.raw & b.raw}; }
inline QuadMask operator|(const QuadMask& a, const QuadMask& b) { return {a.raw | b.raw}; }
inline QuadMask operator^(const QuadMask& a, const QuadMask& b) { return {a.raw ^ b.raw}; }
inline QuadMask operator~(const QuadMask& a) { return {~a.raw}; }

struct alignas(32) Quad {
  using Raw = DoubleLanes;
  Raw raw;

  Quad() = default;
  Quad(double each) : raw{each, each, each, each} {}  // NOLINT(*-explicit-*): as in `2 * quad`
  explicit Quad(const Raw& lanes) : raw(lanes) {}

  template <class Get>
  static Quad of(const Get& get) {
    const auto at = [&](std::size_t lane) -> double { return get(lane); };
    return Quad(Raw{at(0), at(1), at(2), at(3)});
  }
  static Quad load(const double* four) {
    Raw lanes;
    std::memcpy(&lanes, four, sizeof(lanes));
    return Quad(lanes);
  }
  double operator[](std::size_t lane) const { return raw[lane]; }
};

inline Quad operator+(const Quad& a, const Quad& b) { return Quad(a.raw + b.raw); }
inline Quad operator-(const Quad& a, const Quad& b) { return Quad(a.raw - b.raw); }
inline Quad operator*(const Quad& a, const Quad& b) { return Quad(a.raw * b.raw); }
inline Quad operator/(const Quad& a, const Quad& b) { return Quad(a.raw / b.raw); }
inline Quad operator-(const Quad& a) { return Quad(-a.raw); }
inline Quad& operator+=(Quad& a, const Quad& b) { return a = a + b; }
inline Quad& operator-=(Quad& a, const Quad& b) { return a = a - b; }

inline QuadMask operator<(const Quad& a, const Quad& b) { return {a.raw < b.raw}; }
inline QuadMask operator<=(const Quad& a, const Quad& b) { return {a.raw <= b.raw}; }
inline QuadMask operator>(const Quad& a, const Quad& b) { return b < a; }
inline QuadMask operator>=(const Quad& a, const Quad& b) { return b <= a; }
inline QuadMask equal(const Quad& a, const Quad& b) { return {a.raw == b.raw}; }

// For each kind of processor. Both sides of `choose` are worked out, so the one that is not chosen
// may be infinite or NaN. `lane_bits` has bit n set if lane n is. `truncated` rounds toward zero a
// number that fits an int. `shuffled` picks among the eight lanes of two quads.
#ifdef __aarch64__
inline Quad choose(const QuadMask& mask, const Quad& yes, const Quad& no) {
  return Quad({mask.raw.low < 0 ? yes.raw.low : no.raw.low,
               mask.raw.high < 0 ? yes.raw.high : no.raw.high});
}
inline unsigned lane_bits(const QuadMask& mask) {
  const QuadMask::Raw bits = mask.raw & QuadMask::Raw{1, 2, 4, 8};
  return static_cast<unsigned>(vaddvq_s64(bits.low | bits.high));
}
// NEON's own minimum and maximum treat NaN and -0 in another way.
inline Quad min(const Quad& a, const Quad& b) { return choose(b < a, b, a); }
inline Quad max(const Quad& a, const Quad& b) { return choose(a < b, b, a); }
inline Quad abs(const Quad& x) { return Quad({vabsq_f64(x.raw.low), vabsq_f64(x.raw.high)}); }
inline Quad sqrt(const Quad& x) { return Quad({vsqrtq_f64(x.raw.low), vsqrtq_f64(x.raw.high)}); }
inline Quad truncated(const Quad& x) {
  return Quad({vcvtq_f64_s64(vcvtq_s64_f64(x.raw.low)), vcvtq_f64_s64(vcvtq_s64_f64(x.raw.high))});
}
template <std::size_t... Lane>
Quad shuffled(const Quad& a, const Quad& b) {
  return Quad(Quad::Raw{(Lane < kLanes ? a : b)[Lane % kLanes]...});
}
#else
inline Quad choose(const QuadMask& mask, const Quad& yes, const Quad& no) {
  return Quad(mask.raw < 0 ? yes.raw : no.raw);
}
inline unsigned lane_bits(const QuadMask& mask) {
  using Ints = std::int32_t __attribute__((vector_size(32)));
  const auto ints = reinterpret_cast<Ints>(mask.raw);
  return static_cast<unsigned>(__builtin_ia32_movmskps(
      reinterpret_cast<FourFloats>(__builtin_shufflevector(ints, ints, 0, 2, 4, 6))));
}
inline Quad min(const Quad& a, const Quad& b) { return Quad(b.raw < a.raw ? b.raw : a.raw); }
inline Quad max(const Quad& a, const Quad& b) { return Quad(a.raw < b.raw ? b.raw : a.raw); }
inline Quad abs(const Quad& x) {
  return Quad(reinterpret_cast<Quad::Raw>(reinterpret_cast<QuadMask::Raw>(x.raw) & INT64_MAX));
}
inline Quad sqrt(const Quad& x) {
  return Quad::of([&](std::size_t lane) { return std::sqrt(x[lane]); });
}
inline Quad truncated(const Quad& x) {
  using Ints = std::int32_t __attribute__((vector_size(16)));
  return Quad(__builtin_convertvector(__builtin_convertvector(x.raw, Ints), Quad::Raw));
}
template <std::size_t... Lane>
Quad shuffled(const Quad& a, const Quad& b) {
  return Quad(__builtin_shufflevector(a.raw, b.raw, Lane...));
}
#endif

inline Quad swap_pairs(const Quad& x) { return shuffled<1, 0, 3, 2>(x, x); }
inline bool any_lane(const QuadMask& mask) { return lane_bits(mask) != 0; }
inline Quad clamp(const Quad& x, const Quad& low, const Quad& high) {
  return min(max(x, low), high);
}
inline Quad clamp_abs(const Quad& x, const Quad& limit) { return clamp(x, -limit, limit); }
inline Quad sign(const Quad& x) { return choose(x < 0, -1, 1); }
inline Quad square(const Quad& x) { return x * x; }

// Left and right are added first, so that a symmetric vehicle's forces cancel exactly.
inline double sum_lanes(const Quad& x) {
  const Quad pairs = x + swap_pairs(x);
  return pairs[0] + pairs[2];
}

// Of each of the four, in the same order.
inline Quad sum_lanes(const Quad& a, const Quad& b, const Quad& c, const Quad& d) {
  const Quad first = shuffled<0, 4, 2, 6>(a, b) + shuffled<1, 5, 3, 7>(a, b);
  const Quad second = shuffled<0, 4, 2, 6>(c, d) + shuffled<1, 5, 3, 7>(c, d);
  return shuffled<0, 1, 4, 5>(first, second) + shuffled<2, 3, 6, 7>(first, second);
}
inline double largest_lane(const Quad& x) {
  const Quad pairs = max(x, swap_pairs(x));
  return std::max(pairs[0], pairs[2]);
}

inline Quad widened(const FourFloats& x) {
  return Quad::of([&](std::size_t lane) { return x[lane]; });
}

// 0, 1, 2 and 3.
inline Quad lane_numbers() { return Quad(Quad::Raw{0, 1, 2, 3}); }

template <class T, class Get>
Quad gather(const LaneItems<T>& items, const Get& get) {
  return Quad::of([&](std::size_t lane) { return get(*items[lane]); });
}
template <class T>
Quad gather(const LaneItems<T>& items, double T::* member) {
  return Quad::of([&](std::size_t lane) { return items[lane]->*member; });
}

}  // namespace switchback
