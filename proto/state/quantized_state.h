// A vehicle's state as the whole numbers that other players are sent. They come from its field
// list, so a new kind of vehicle needs nothing here.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <vector>

#include "common/vehicle/vehicle_state.h"
#include "proto/state/upcoming_controls.h"

namespace switchback {

// The most numbers in either list of a quantized state.
inline constexpr std::size_t kMaxStateNumbers = 256;

using Steps3 = std::array<std::int64_t, 3>;

// Each in the steps that `BodyState` gives it.
struct QuantizedBody {
  Steps3 position{};
  // The quaternion's largest component (0 is w) is made positive and left out.
  std::uint8_t largest = 0;
  Steps3 orientation{};
  Steps3 velocity{};
  Steps3 angular_velocity{};

  bool operator==(const QuantizedBody&) const = default;
};

struct QuantizedState {
  QuantizedBody body;
  // Ids, flags, integers, lengths of lists and choices of variants, which seldom change. So too
  // the bits of each real number that has no step.
  std::vector<std::int64_t> discrete;
  // The other real numbers, in their steps. When one field comes twice running, as it does in a
  // list, the second is stored as its difference from the first, since they tend to move together.
  std::vector<std::int64_t> reals;
  // A bit for each of the first 64 reals that may be other than 0. The rest of those are not sent.
  std::uint64_t used_reals = 0;
  UpcomingControls upcoming;  // sent only at full precision

  bool uses_real(std::size_t index) const { return index >= 64 || (used_reals >> index & 1) != 0; }
  bool operator==(const QuantizedState&) const = default;
};

// How finely a state is sent. A vehicle that is too far away to be predicted need only look right.
enum class Precision : std::uint8_t { kFull, kFar, kVeryFar };
inline constexpr std::size_t kPrecisionCount = 3;

// The low bits of each number that are rounded away.
struct DroppedBits {
  int position = 0;
  int orientation = 0;
  int velocity = 0;
  int angular_velocity = 0;
  int real = 0;
};
inline const DroppedBits& dropped_bits(Precision precision) {
  // A pixel of a picture 1,080 high is about 4 cm at 45 m, and 7 cm at 75 m. These steps are 3
  // and 6 cm of position, and 0.9°, which moves the end of a car by 4 cm.
  static constexpr std::array<DroppedBits, kPrecisionCount> kDropped{
      {{}, {3, 3, 4, 4, 2}, {4, 3, 5, 5, 3}}};
  return kDropped[number_of(precision)];
}

// The range and the step of each of a body's fields, in the order of its list.
struct BodyRules {
  Rule position;
  Rule orientation;
  Rule velocity;
  Rule angular_velocity;
};
const BodyRules& body_rules();

Steps3 to_steps(const Vec3& value, double step);
Vec3 from_steps(const Steps3& steps, double step);
// The three components other than `largest`, of whichever of q and -q has that one positive.
Steps3 smallest_three(const Quat& q, std::uint8_t largest);
Quat orientation_of(const Steps3& steps, std::uint8_t largest);

// Leaves out local fields, and clamps the rest to their rules. Reuses the memory of `into`.
void quantize(const VehicleState& state, QuantizedState& into);

// Overwrites all but the local fields of `state`. Returns false, and then `state` is not to be
// used, unless the numbers make a state that keeps every rule.
[[nodiscard]] bool dequantize(const QuantizedState& numbers, VehicleState& state,
                              Precision precision = Precision::kFull);

// Whether two states are as near as rounding to a precision can tell: at most one of its steps
// apart in each real number.
bool equal_within_a_step(const QuantizedState& a, const QuantizedState& b, Precision precision);

}  // namespace switchback
