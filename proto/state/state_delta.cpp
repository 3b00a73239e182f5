#include "proto/state/state_delta.h"

#include <algorithm>
#include <array>
#include <bit>

#include "proto/state/counters.h"

namespace switchback {
namespace {

constexpr std::uint64_t kMaxOrder = 7;
constexpr int kCountOrder = 4;

// How far each number of a body is from its guess, zigzagged: spin, velocity, position,
// orientation.
using BodyResiduals = std::array<std::array<std::uint64_t, 3>, 4>;

std::uint64_t residual_of(std::int64_t value, std::int64_t guess) {
  return zigzag(wrapping_difference(value, guess));
}

std::int64_t number_at(const std::vector<std::int64_t>& numbers, std::size_t index) {
  return index < numbers.size() ? numbers[index] : 0;
}

const QuantizedState& state_of(const Baseline& baseline) {
  static const QuantizedState nothing;
  return baseline.state != nullptr ? *baseline.state : nothing;
}

// Near enough to the rotation by a small `turn`, from arithmetic that every machine rounds alike.
Quat small_rotation(const Vec3& turn) {
  const Vec3 half = turn * (0.5 + length_squared(turn) / 24);  // tan(a/2) = a/2 + a³/24 + …
  return normalized(Quat{1, half.x, half.y, half.z});
}

// Calls `code_part(part, numbers, guesses)` for each part of a body, after which its numbers are
// known. The velocities go first, since with both ends of them known the pose is nearly known as
// well.
void predict(auto& body, const Baseline& baseline, const auto& code_part) {
  const QuantizedBody& old = state_of(baseline).body;
  const double age = baseline.state != nullptr ? baseline.age : 0;
  const auto mean_over_age = [&](const Steps3& from, const Steps3& to, double step) {
    return (from_steps(from, step) + from_steps(to, step)) * (age / 2);
  };

  const BodyRules& rules = body_rules();
  code_part(0, body.angular_velocity, old.angular_velocity);
  const Vec3 turn =
      mean_over_age(old.angular_velocity, body.angular_velocity, rules.angular_velocity.step);
  // The path bends as the vehicle yaws, but not as it pitches and rolls on its springs.
  const Vec3 turned = rotate(small_rotation(kUp * turn.z), from_steps(old.velocity, 1));
  code_part(1, body.velocity, to_steps(turned, 1));
  const Vec3 moved = from_steps(old.position, rules.position.step) +
                     mean_over_age(old.velocity, body.velocity, rules.velocity.step);
  code_part(2, body.position, to_steps(moved, rules.position.step));
  code_part(3, body.orientation,
            smallest_three(small_rotation(turn) * orientation_of(old), body.largest));
}

// The order of the code that suits numbers of about this size.
std::uint64_t order_for(const std::array<std::uint64_t, 3>& residuals) {
  std::uint64_t total = 0;
  for (const std::uint64_t residual : residuals) total += std::min<std::uint64_t>(residual, 1024);
  return std::min<std::uint64_t>(std::bit_width(total / 8), kMaxOrder);
}

void write_body(BitBatch& bits, const QuantizedBody& body, const Baseline& baseline) {
  const bool largest_changed = body.largest != state_of(baseline).body.largest;
  bits.write_bits(largest_changed ? 2U * body.largest + 1 : 0, largest_changed ? 3 : 1);
  BodyResiduals residuals{};
  predict(body, baseline, [&](std::size_t part, const Steps3& numbers, const Steps3& guesses) {
    for (std::size_t i = 0; i < 3; ++i) residuals[part][i] = residual_of(numbers[i], guesses[i]);
  });
  for (const auto& part : residuals) {
    const std::uint64_t order = order_for(part);
    bits.write_unsigned(order, 0);
    for (const std::uint64_t residual : part)
      bits.write_unsigned(residual, static_cast<int>(order));
  }
}

void read_body(BitReader& bits, QuantizedBody& body, const Baseline& baseline) {
  body.largest = bits.read_bool() ? static_cast<std::uint8_t>(bits.read_bits(2))
                                  : state_of(baseline).body.largest;
  predict(body, baseline, [&](std::size_t /*part*/, Steps3& numbers, const Steps3& guesses) {
    const std::uint64_t order = bits.read_unsigned();
    if (order > kMaxOrder) return bits.fail();
    for (std::size_t i = 0; i < 3; ++i) {
      numbers[i] = wrapping_sum(guesses[i], bits.read_signed(static_cast<int>(order)));
    }
  });
}

void write_list(BitBatch& bits, const std::vector<std::int64_t>& numbers,
                const std::vector<std::int64_t>& old) {
  for (std::size_t i = 0; i < numbers.size(); ++i) {
    bits.write_unsigned(residual_of(numbers[i], number_at(old, i)), 0);
  }
}

void read_list(BitReader& bits, std::vector<std::int64_t>& numbers,
               const std::vector<std::int64_t>& old) {
  for (std::size_t i = 0; i < numbers.size(); ++i) {
    numbers[i] = wrapping_sum(number_at(old, i), bits.read_signed());
  }
}

// The discrete numbers, and the count of the reals, which follows from them.
void write_discrete(BitBatch& bits, const QuantizedState& state, const QuantizedState& old) {
  const bool changed = state.discrete != old.discrete || state.reals.size() != old.reals.size();
  bits.write_bits(changed ? 1 : 0, 1);
  if (!changed) return;
  bits.write_unsigned(state.reals.size(), kCountOrder);
  bits.write_unsigned(state.discrete.size(), kCountOrder);
  write_list(bits, state.discrete, old.discrete);
}

void read_discrete(BitReader& bits, QuantizedState& state, const QuantizedState& old) {
  if (!bits.read_bool()) {
    state.discrete = old.discrete;
    state.reals.resize(old.reals.size());
    return;
  }
  for (auto* numbers : {&state.reals, &state.discrete}) {
    const std::uint64_t count = bits.read_unsigned(kCountOrder);
    if (count > kMaxStateNumbers) bits.fail();
    numbers->resize(bits.ok() ? count : 0);
  }
  read_list(bits, state.discrete, old.discrete);
}

}  // namespace

BitRange write_delta(BitWriter& bits, const QuantizedState& state, const Baseline& baseline) {
  const auto first = static_cast<std::uint32_t>(bits.bit_count());
  {
    BitBatch batch(bits);
    write_body(batch, state.body, baseline);
    write_discrete(batch, state, state_of(baseline));
    write_list(batch, state.reals, state_of(baseline).reals);
  }
  return {first, static_cast<std::uint32_t>(bits.bit_count()) - first};
}

void read_delta(BitReader& bits, QuantizedState& state, const Baseline& baseline) {
  read_body(bits, state.body, baseline);
  read_discrete(bits, state, state_of(baseline));
  read_list(bits, state.reals, state_of(baseline).reals);
}

}  // namespace switchback
