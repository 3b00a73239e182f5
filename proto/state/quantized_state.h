// A vehicle's state as the whole numbers that other players are sent. They come from its field
// list, so a new kind of vehicle needs nothing here.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <vector>

#include "common/vehicle/vehicle_state.h"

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
  // Ids, flags, integers, lengths of lists and choices of variants, which seldom change.
  std::vector<std::int64_t> discrete;
  // The other real numbers, in their steps. When one field comes twice running, as it does in a
  // list, the second is stored as its difference from the first, since they tend to move together.
  std::vector<std::int64_t> reals;

  bool operator==(const QuantizedState&) const = default;
};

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
Quat orientation_of(const QuantizedBody& body);

// Leaves out local fields, and clamps the rest to their rules. Reuses the memory of `into`.
void quantize(const VehicleState& state, QuantizedState& into);

// Overwrites all but the local fields of `state`. Returns false, and then `state` is not to be
// used, unless the numbers make a state that keeps every rule.
[[nodiscard]] bool dequantize(const QuantizedState& numbers, VehicleState& state);

// Whether two states are as near as rounding can tell: at most one step apart in each real number.
bool equal_within_a_step(const QuantizedState& a, const QuantizedState& b);

}  // namespace switchback
