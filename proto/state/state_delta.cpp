#include "proto/state/state_delta.h"

#include <algorithm>
#include <bit>
#include <cstring>

#include "common/core/vectorized.h"
#include "proto/state/counters.h"

namespace switchback {
namespace {

// Where each part's numbers start among the learned sizes.
constexpr std::size_t kSpinSlot = 0;
constexpr std::size_t kVelocitySlot = 3;
constexpr std::size_t kPositionSlot = 6;
constexpr std::size_t kOrientationSlot = 9;
constexpr std::size_t kRealsSlot = 12;
// The order of the code for a number that has no baseline.
constexpr int kFullBodyOrder = 8;
constexpr std::uint32_t kMostSmallSize = (1U << 15) - 1;  // so that any code has under 32 bits

// Each of these has a writing and a reading form, so that one function lays out both directions.

// Returns the size of the difference.
std::uint64_t code_difference(BitWriter& bits, std::int64_t value, std::int64_t guess, int order) {
  const std::uint64_t size = zigzag(wrapping_difference(value, guess));
  bits.write_unsigned(size, order);
  return size;
}
std::uint64_t code_difference(BitReader& bits, std::int64_t& value, std::int64_t guess, int order) {
  const std::uint64_t size = bits.read_unsigned(order);
  value = wrapping_sum(guess, unzigzag(size));
  return size;
}

void code_largest(BitWriter& bits, std::uint8_t largest, std::uint8_t guess) {
  bits.write_bool(largest != guess);
  if (largest != guess) bits.write_bits(largest, 2);
}
void code_largest(BitReader& bits, std::uint8_t& largest, std::uint8_t guess) {
  largest = bits.read_bool() ? static_cast<std::uint8_t>(bits.read_bits(2)) : guess;
}

std::int64_t number_at(const std::vector<std::int64_t>& numbers, std::size_t index) {
  return index < numbers.size() ? numbers[index] : 0;
}

bool discrete_changed(const QuantizedState& state, const QuantizedState& old) {
  return state.discrete != old.discrete || state.reals.size() != old.reals.size();
}

// The discrete numbers, and the count of the reals, which follows from them.
void code_discrete(BitWriter& bits, const QuantizedState& state, const QuantizedState& old) {
  const bool changed = discrete_changed(state, old);
  bits.write_bool(changed);
  if (!changed) return;
  bits.write_unsigned(state.reals.size(), 4);
  bits.write_unsigned(state.discrete.size(), 4);
  for (std::size_t i = 0; i < state.discrete.size(); ++i) {
    code_difference(bits, state.discrete[i], number_at(old.discrete, i), 0);
  }
}
void code_discrete(BitReader& bits, QuantizedState& state, const QuantizedState& old) {
  if (!bits.read_bool()) {
    state.discrete = old.discrete;
    state.reals.resize(old.reals.size());
    return;
  }
  for (auto* numbers : {&state.reals, &state.discrete}) {
    const std::uint64_t count = bits.read_unsigned(4);
    if (count > kMaxStateNumbers) bits.fail();
    numbers->resize(bits.ok() ? count : 0);
  }
  for (std::size_t i = 0; i < state.discrete.size(); ++i) {
    code_difference(bits, state.discrete[i], number_at(old.discrete, i), 0);
  }
}

// Near enough to the rotation by a small `turn`, from arithmetic that every machine rounds alike.
Quat small_rotation(const Vec3& turn) {
  const Vec3 half = turn * (0.5 + length_squared(turn) / 24);  // tan(a/2) = a/2 + a³/24 + …
  return normalized(Quat{1, half.x, half.y, half.z});
}

// Calls `code_one(number, guess, slot)` for each number of a state, and the other two in their
// turn. The velocities go first, since with both ends of them known the pose is nearly known as
// well.
template <class State>
void predict(State& state, const QuantizedState& old, double age, const auto& code_one,
             const auto& code_largest, const auto& code_discrete) {
  const auto code_three = [&](auto& values, const Steps3& guesses, std::size_t slot) {
    for (std::size_t i = 0; i < 3; ++i) code_one(values[i], guesses[i], slot + i);
  };
  const auto mean_over_age = [&](const Steps3& from, const Steps3& to, double step) {
    return (from_steps(from, step) + from_steps(to, step)) * (age / 2);
  };

  const BodySteps& step = body_steps();
  auto& body = state.body;
  code_three(body.angular_velocity, old.body.angular_velocity, kSpinSlot);
  const Vec3 turn =
      mean_over_age(old.body.angular_velocity, body.angular_velocity, step.angular_velocity);
  // The path bends as the vehicle yaws, but not as it pitches and rolls on its springs.
  const Vec3 turned = rotate(small_rotation(kUp * turn.z), from_steps(old.body.velocity, 1));
  code_three(body.velocity, to_steps(turned, 1), kVelocitySlot);
  const Vec3 moved = from_steps(old.body.position, step.position) +
                     mean_over_age(old.body.velocity, body.velocity, step.velocity);
  code_three(body.position, to_steps(moved, step.position), kPositionSlot);
  code_largest();
  code_three(body.orientation,
             smallest_three(small_rotation(turn) * orientation_of(old.body), body.largest),
             kOrientationSlot);

  code_discrete();
  for (std::size_t i = 0; i < state.reals.size(); ++i) {
    code_one(state.reals[i], number_at(old.reals, i), kRealsSlot + i);
  }
}

int order_for(std::uint32_t mean) { return 31 - std::countl_zero(2 * (mean / 7) + 1); }

// One crash among the updates must not widen the code for all that follow it.
void learn(std::uint32_t& mean, std::uint64_t size) {
  mean += static_cast<std::uint32_t>(std::min<std::uint64_t>(size, std::min(mean + 2, 1U << 20))) -
          (mean + 3) / 4;
}

struct Codes {
  std::array<std::uint32_t, 48> values;
  std::array<std::uint32_t, 48> lengths;
};

// `order_for`, `learn` and `BitWriter::write_unsigned`, for eight numbers at once.
void make_codes(const SmallDelta& delta, std::uint32_t* means, Codes& codes) {
  using Shorts [[gnu::vector_size(16)]] = std::int16_t;
  using Ints [[gnu::vector_size(32)]] = std::int32_t;
  using Floats [[gnu::vector_size(32)]] = float;
  constexpr Ints kLanes{0, 1, 2, 3, 4, 5, 6, 7};
  constexpr Ints kOnes{1, 1, 1, 1, 1, 1, 1, 1};
  for (int at = 0; at < delta.count; at += 8) {
    Shorts narrow;
    Ints mean;
    std::memcpy(&narrow, delta.sizes.data() + at, sizeof narrow);
    std::memcpy(&mean, means + at, sizeof mean);
    const Ints used = kLanes + at < int{delta.count};
    const Ints size = __builtin_convertvector(narrow, Ints) & used;
    // The bit width of n is the exponent of 2n + 1, which a float holds exactly.
    const Floats odd_mean = __builtin_convertvector(2 * (mean / 7) + 1, Floats);
    const Ints order = (__builtin_bit_cast(Ints, odd_mean) >> 23) - 127;
    const Ints high = size >> order;
    const Floats odd_high = __builtin_convertvector(2 * high + 1, Floats);
    const Ints width = (__builtin_bit_cast(Ints, odd_high) >> 23) - 127;
    const Ints head = width > 0 ? 2 * width : kOnes;
    const Ints value =
        (((2 * high + 1) << width) & ((kOnes << head) - 1)) | (size - (high << order)) << head;
    const Ints length = head + order;
    mean += ((size < mean + 2 ? size : mean + 2) - ((mean + 3) >> 2)) & used;
    std::memcpy(codes.values.data() + at, &value, sizeof value);
    std::memcpy(codes.lengths.data() + at, &length, sizeof length);
    std::memcpy(means + at, &mean, sizeof mean);
  }
}

}  // namespace

bool find_small_delta(const QuantizedState& state, const Baseline& baseline, SmallDelta& delta) {
  const QuantizedState* old = baseline.state;
  const std::size_t count = kRealsSlot + state.reals.size();
  if (old == nullptr || count > delta.sizes.size() || state.body.largest != old->body.largest ||
      discrete_changed(state, *old)) {
    return false;
  }
  std::uint64_t all_bits = 0;
  const auto note = [&](std::int64_t value, std::int64_t guess, std::size_t slot) {
    const std::uint64_t size = zigzag(wrapping_difference(value, guess));
    delta.sizes[slot] = static_cast<std::uint16_t>(size);
    all_bits |= size;
  };
  predict(state, *old, baseline.age, note, [] {}, [] {});
  delta.count = static_cast<std::uint16_t>(count);
  return all_bits <= kMostSmallSize;
}

DeltaCoder::DeltaCoder() {
  // Typical of a car on a bumpy road, a quarter of a second after its baseline.
  sizes_.fill(4 * 2);
  std::fill_n(sizes_.begin(), kPositionSlot, 4 * 16);
  std::fill_n(sizes_.begin() + kPositionSlot, kRealsSlot - kPositionSlot, 4 * 4);
}

template <class Bits, class State>
void DeltaCoder::code(Bits& bits, State& state, const Baseline& baseline) {
  static const QuantizedState nothing;
  const QuantizedState& old = baseline.state != nullptr ? *baseline.state : nothing;
  const double age = baseline.state != nullptr ? baseline.age : 0;

  const auto code_one = [&](auto& value, std::int64_t guess, std::size_t slot) {
    if (baseline.state == nullptr) {
      code_difference(bits, value, guess, slot < kRealsSlot ? kFullBodyOrder : 0);
      return;
    }
    std::uint32_t& mean = sizes_[std::min(slot, sizes_.size() - 1)];
    learn(mean, code_difference(bits, value, guess, order_for(mean)));
  };
  predict(
      state, old, age, code_one, [&] { code_largest(bits, state.body.largest, old.body.largest); },
      [&] { code_discrete(bits, state, old); });
}

void DeltaCoder::write(BitWriter& bits, const QuantizedState& state, const Baseline& baseline) {
  code(bits, state, baseline);
}

void DeltaCoder::write(BitWriter& bits, const SmallDelta& delta) {
  Codes codes;
  vectorized([&] { make_codes(delta, sizes_.data(), codes); });
  // A zero for "the same component is the largest", and one for "nothing discrete has changed".
  ++codes.lengths[kOrientationSlot - 1];
  ++codes.lengths[kRealsSlot - 1];
  bits.write_codes(std::span(codes.values).first(delta.count), codes.lengths.data());
}

void DeltaCoder::read(BitReader& bits, QuantizedState& state, const Baseline& baseline) {
  code(bits, state, baseline);
}

}  // namespace switchback
