// A gunner's buttons are levels in an `Input`, so a tap is lost if its ticks arrive late or never.
// Their presses are therefore counted beside the inputs, and the server makes up those it missed.
#pragma once

#include <array>
#include <cstddef>

#include "common/vehicle/input.h"

namespace switchback {

inline constexpr std::array kGunnerButtons{&Input::fire, &Input::grip, &Input::next_arm,
                                           &Input::turn_load};
using ButtonPresses = std::array<Presses, kGunnerButtons.size()>;

// With one more for each button that goes down between two inputs.
inline ButtonPresses count_presses(ButtonPresses presses, const Input& before, const Input& after) {
  for (std::size_t i = 0; i < presses.size(); ++i) {
    if (after.*kGunnerButtons[i] && !(before.*kGunnerButtons[i])) ++presses[i];
  }
  return presses;
}

struct CountedInput {
  Input input;
  ButtonPresses presses{};  // up to and with this input
};

}  // namespace switchback
