// A change of a driver's controls that is still to come. A player's inputs reach the server a few
// ticks early, so it can tell the others, who then have that much less to guess.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

#include "common/vehicle/input.h"

namespace switchback {

struct UpcomingControls {
  static constexpr int kMaxDelay = 255;
  static constexpr int kMaxChange = 64;

  std::uint8_t delay = 0;                // the steps after the state that are still without it
  std::array<std::int8_t, 3> changes{};  // of each of kUpcomingAxes, in its steps

  bool is_change() const { return changes != decltype(changes){}; }
  bool operator==(const UpcomingControls&) const = default;
};

struct UpcomingAxis {
  float Input::* member;
  float step;
};
// The exact values follow in the next update, so these need only be near.
inline constexpr std::array<UpcomingAxis, 3> kUpcomingAxes{
    {{&Input::throttle, 1.0F / 4}, {&Input::brake, 1.0F / 8}, {&Input::steer, 1.0F / 32}}};

// With no delay. Both inputs are in range.
inline UpcomingControls change_between(const Input& from, const Input& to) {
  UpcomingControls upcoming;
  for (std::size_t i = 0; i < kUpcomingAxes.size(); ++i) {
    const auto& [member, step] = kUpcomingAxes[i];
    const float steps = (to.*member - from.*member) / step;
    upcoming.changes[i] = static_cast<std::int8_t>(steps + (steps < 0 ? -0.5F : 0.5F));
  }
  return upcoming;
}

inline Input with_change(Input input, const UpcomingControls& upcoming) {
  for (std::size_t i = 0; i < kUpcomingAxes.size(); ++i) {
    input.*kUpcomingAxes[i].member +=
        static_cast<float>(upcoming.changes[i]) * kUpcomingAxes[i].step;
  }
  return sanitized(input);
}

}  // namespace switchback
