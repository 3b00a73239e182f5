#include "proto/state/state_delta.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <span>

#include "common/core/scalar.h"
#include "proto/state/counters.h"

namespace switchback {
namespace {

constexpr int kMaxOrder = 7;
constexpr int kCountOrder = 4;
constexpr int kSkipOrder = 3;
constexpr int kDelayOrder = 2;

// The order of the code that suits each residual of a car in traffic, at full precision, from a
// baseline that is a fifth of a second old: for x, y and z of each part of a body, and for a real.
using Orders = std::array<int, 3>;
constexpr Orders kSpinOrders{3, 3, 2};
constexpr Orders kVelocityOrders{5, 5, 3};
constexpr Orders kPositionOrders{1, 1, 0};
constexpr Orders kOrientationOrders{2, 2, 2};
constexpr int kRealOrder = 2;
// By how much the orders are lower for a vehicle that holds its course.
constexpr int kSteadyOrders = 3;
constexpr double kSteadyChange = 20;  // steps a second

const QuantizedState& state_of(const Baseline& baseline) {
  static const QuantizedState nothing;
  return baseline.state != nullptr ? *baseline.state : nothing;
}

std::int64_t number_at(const std::vector<std::int64_t>& numbers, std::size_t index) {
  return index < numbers.size() ? numbers[index] : 0;
}

// A number counted in units of 2^dropped of its steps, to the nearest, and back.
std::int64_t to_units(std::int64_t steps, int dropped) {
  return wrapping_sum(steps, std::int64_t{1} << dropped >> 1) >> dropped;
}
std::int64_t from_units(std::int64_t units, int dropped) {
  return static_cast<std::int64_t>(static_cast<std::uint64_t>(units) << dropped);
}
std::int64_t rounded(std::int64_t steps, int dropped) {
  return from_units(to_units(steps, dropped), dropped);
}
Steps3 rounded(const Steps3& steps, int dropped) {
  return {rounded(steps[0], dropped), rounded(steps[1], dropped), rounded(steps[2], dropped)};
}

// Residuals grow about in proportion to the baseline's age.
int orders_for_age(const Baseline& baseline) {
  if (baseline.state == nullptr) return 4;
  return static_cast<int>(std::bit_width(static_cast<unsigned>(std::min(baseline.age, 1.0) * 16))) -
         2;
}

// tan(a/2) over a, for a small angle a, from its series.
double half_tangent_share(double angle_squared) { return 0.5 + angle_squared / 24; }

// The path bends as the vehicle yaws, but not as it pitches and rolls on its springs.
Vec3 turned_by_yaw(const Vec3& velocity, double yaw) {
  const double tangent = yaw * half_tangent_share(yaw * yaw);
  const double scale = 1 / (1 + tangent * tangent);
  const double cosine = (1 - tangent * tangent) * scale;
  const double sine = 2 * tangent * scale;
  return {velocity.x * cosine - velocity.y * sine, velocity.x * sine + velocity.y * cosine,
          velocity.z};
}

Quat turned(const Quat& orientation, const Vec3& turn) {
  const Vec3 half = turn * half_tangent_share(length_squared(turn));
  const double scale = 1 / std::sqrt(1 + length_squared(half));
  return Quat{scale, half.x * scale, half.y * scale, half.z * scale} * orientation;
}

// Calls `code(number, guess, dropped, order)` for each number of the body, and each real that is in
// use. That returns the number as the reader has it. The velocities go first, since with both ends
// of them known the pose is nearly known as well. The arithmetic rounds alike on every machine.
void predict(auto& state, Precision precision, const Baseline& baseline, const auto& code) {
  const DroppedBits dropped = dropped_bits(precision);
  const DroppedBits old_dropped = dropped_bits(baseline.precision);
  const QuantizedState& old = state_of(baseline);
  const auto code_part = [&](Steps3 QuantizedBody::* part, const Steps3& guesses, int bits,
                             const Orders& orders) {
    auto& numbers = state.body.*part;
    // A list in braces is evaluated in order.
    return from_steps({code(numbers[0], guesses[0], bits, orders[0]),
                       code(numbers[1], guesses[1], bits, orders[1]),
                       code(numbers[2], guesses[2], bits, orders[2])},
                      1);
  };
  const BodyRules& rules = body_rules();
  const double half_age = baseline.state != nullptr ? baseline.age / 2 : 0;

  const Steps3 old_spin = rounded(old.body.angular_velocity, old_dropped.angular_velocity);
  const Vec3 spin =
      code_part(&QuantizedBody::angular_velocity, old_spin, dropped.angular_velocity, kSpinOrders);
  const Vec3 turn = (from_steps(old_spin, 1) + spin) * (half_age * rules.angular_velocity.step);

  const Vec3 old_velocity = from_steps(rounded(old.body.velocity, old_dropped.velocity), 1);
  const Vec3 velocity =
      code_part(&QuantizedBody::velocity, to_steps(turned_by_yaw(old_velocity, turn.z), 1),
                dropped.velocity, kVelocityOrders);

  const Vec3 moved =
      from_steps(rounded(old.body.position, old_dropped.position), 1) +
      (old_velocity + velocity) * (half_age * rules.velocity.step / rules.position.step);
  code_part(&QuantizedBody::position, to_steps(moved, 1), dropped.position, kPositionOrders);

  const Quat old_orientation =
      orientation_of(rounded(old.body.orientation, old_dropped.orientation), old.body.largest);
  code_part(&QuantizedBody::orientation,
            smallest_three(turned(old_orientation, turn), state.body.largest), dropped.orientation,
            kOrientationOrders);

  for (std::size_t i = 0; i < state.reals.size(); ++i) {
    if (!state.uses_real(i)) continue;
    code(state.reals[i], rounded(number_at(old.reals, i), old_dropped.real), dropped.real,
         kRealOrder);
  }
}

// What seldom changes.
void write_rare_changes(BitBatch& bits, const QuantizedState& state, Precision precision,
                        const Baseline& baseline) {
  const QuantizedState& old = state_of(baseline);
  const bool same_shape = state.reals.size() == old.reals.size() &&
                          state.discrete.size() == old.discrete.size() &&
                          state.used_reals == old.used_reals;
  const bool same = same_shape && precision == baseline.precision &&
                    state.body.largest == old.body.largest && state.discrete == old.discrete;
  bits.write_bits(same ? 0 : 1, 1);
  if (same) return;
  bits.write_bits(number_of(precision), 2);
  bits.write_bits(state.body.largest, 2);
  bits.write_bits(same_shape ? 0 : 1, 1);
  if (!same_shape) {
    bits.write_unsigned(state.reals.size(), kCountOrder);
    bits.write_unsigned(state.discrete.size(), kCountOrder);
    bits.write_unsigned(state.used_reals, kMaxOrder);
  }
  std::size_t next = 0;
  for (std::size_t i = 0; i < state.discrete.size(); ++i) {
    const std::int64_t change = wrapping_difference(state.discrete[i], number_at(old.discrete, i));
    if (change == 0) continue;
    bits.write_bits(1, 1);
    bits.write_unsigned(i - next, kSkipOrder);
    bits.write_unsigned(zigzag(change) - 1, 0);
    next = i + 1;
  }
  bits.write_bits(0, 1);
}

Precision read_rare_changes(BitReader& bits, QuantizedState& state, const Baseline& baseline) {
  const QuantizedState& old = state_of(baseline);
  state.body.largest = old.body.largest;
  state.discrete = old.discrete;
  state.reals.assign(old.reals.size(), 0);
  state.used_reals = old.used_reals;
  if (!bits.read_bool()) return baseline.precision;
  const std::uint64_t precision = bits.read_bits(2);
  if (precision >= kPrecisionCount) bits.fail();
  state.body.largest = static_cast<std::uint8_t>(bits.read_bits(2));
  if (bits.read_bool()) {
    for (auto* numbers : {&state.reals, &state.discrete}) {
      const std::uint64_t count = bits.read_unsigned(kCountOrder);
      if (count > kMaxStateNumbers) bits.fail();
      numbers->resize(bits.ok() ? count : 0);
    }
    state.used_reals = bits.read_unsigned(kMaxOrder);
  }
  for (std::span<std::int64_t> rest = state.discrete; bits.read_bool();) {
    const std::uint64_t skipped = bits.read_unsigned(kSkipOrder);
    if (skipped >= rest.size()) {
      bits.fail();
      break;
    }
    rest[skipped] = wrapping_sum(rest[skipped], unzigzag(bits.read_unsigned() + 1));
    rest = rest.subspan(skipped + 1);
  }
  return bits.ok() ? static_cast<Precision>(precision) : Precision::kFull;
}

void write_upcoming(BitBatch& bits, const UpcomingControls& upcoming) {
  bits.write_bits(upcoming.is_change() ? 1 : 0, 1);
  if (!upcoming.is_change()) return;
  bits.write_unsigned(upcoming.delay, kDelayOrder);
  for (const std::int8_t change : upcoming.changes) bits.write_unsigned(zigzag(change), 0);
}

UpcomingControls read_upcoming(BitReader& bits) {
  if (!bits.read_bool()) return {};
  const std::uint64_t delay = bits.read_unsigned(kDelayOrder);
  if (delay > UpcomingControls::kMaxDelay) bits.fail();
  UpcomingControls upcoming{static_cast<std::uint8_t>(delay)};
  for (std::int8_t& change : upcoming.changes) {
    const std::uint64_t code = bits.read_unsigned();
    if (code > zigzag(UpcomingControls::kMaxChange)) bits.fail();
    change = static_cast<std::int8_t>(unzigzag(code));
  }
  return upcoming;
}

// Judged by the change of spin, which any bump, turn or braking brings, and by that of the speed.
bool is_steady(const QuantizedState& state, const Baseline& baseline) {
  if (baseline.state == nullptr) return false;
  const QuantizedBody& old = baseline.state->body;
  const Vec3 spin =
      from_steps(state.body.angular_velocity, 1) - from_steps(old.angular_velocity, 1);
  const double speed =
      length(from_steps(state.body.velocity, 1)) - length(from_steps(old.velocity, 1));
  return length_squared(spin) + square(speed / 4) < square(kSteadyChange * baseline.age);
}

int order_within_limits(int order) { return std::clamp(order, 0, kMaxOrder); }

// The codes of small residuals, which nearly all are, by order and value.
struct ShortCode {
  std::uint16_t bits = 0;
  std::uint16_t length = 0;
};
constexpr std::size_t kShortCodeCount = 128;
using ShortCodes = std::array<std::array<ShortCode, kShortCodeCount>, kMaxOrder + 1>;

ShortCodes make_short_codes() {
  ShortCodes codes;
  BitWriter bits;
  for (int order = 0; order <= kMaxOrder; ++order) {
    for (std::size_t value = 0; value < kShortCodeCount; ++value) {
      bits.clear();
      bits.write_unsigned(value, order);
      const auto length = static_cast<std::uint16_t>(bits.bit_count());
      codes[order][value] = {static_cast<std::uint16_t>(BitReader(bits.bytes()).read_bits(length)),
                             length};
    }
  }
  return codes;
}

void write_residual(BitBatch& bits, const ShortCodes& codes, std::uint64_t code, int order) {
  if (code >= kShortCodeCount) return bits.write_unsigned(code, order);
  bits.write_bits(codes[order][code].bits, codes[order][code].length);
}

}  // namespace

// Flattened, the batch stays in registers.
[[gnu::flatten]] BitRange write_delta(BitWriter& bits, const QuantizedState& state,
                                      Precision precision, const Baseline& baseline) {
  static const ShortCodes short_codes = make_short_codes();
  const auto first = static_cast<std::uint32_t>(bits.bit_count());
  {
    BitBatch batch(bits);
    write_rare_changes(batch, state, precision, baseline);
    int raised = orders_for_age(baseline);
    if (precision == Precision::kFull) {
      write_upcoming(batch, state.upcoming);
      const bool steady = is_steady(state, baseline);
      batch.write_bits(steady ? 1 : 0, 1);
      raised -= steady ? kSteadyOrders : 0;
    }
    predict(state, precision, baseline,
            [&](std::int64_t number, std::int64_t guess, int dropped, int order) {
              const std::int64_t units = to_units(number, dropped);
              write_residual(batch, short_codes,
                             zigzag(wrapping_difference(units, to_units(guess, dropped))),
                             order_within_limits(order + raised - dropped));
              return from_units(units, dropped);
            });
  }
  return {first, static_cast<std::uint32_t>(bits.bit_count()) - first};
}

Precision read_delta(BitReader& bits, QuantizedState& state, const Baseline& baseline) {
  const Precision precision = read_rare_changes(bits, state, baseline);
  const bool is_full = precision == Precision::kFull;
  state.upcoming = is_full ? read_upcoming(bits) : UpcomingControls();
  const int raised = orders_for_age(baseline) - (is_full && bits.read_bool() ? kSteadyOrders : 0);
  predict(state, precision, baseline,
          [&](std::int64_t& number, std::int64_t guess, int dropped, int order) {
            const std::int64_t residual =
                bits.read_signed(order_within_limits(order + raised - dropped));
            return number = from_units(wrapping_sum(to_units(guess, dropped), residual), dropped);
          });
  return precision;
}

}  // namespace switchback
