// The set motions that a wreck can begin with. Levels name them, and vehicles play them.
#pragma once

#include <array>
#include <cstdint>
#include <string_view>

namespace switchback {

enum class WreckScript : std::uint8_t {
  kNone,
  kVeerLeft,
  kVeerRight,
  kSpinOut,
  kFlipForward,
  kFlipBackward,
  kRollLeft,
  kRollRight,
};
constexpr auto enum_names(WreckScript /*tag*/) {
  return std::to_array<std::string_view>({"none", "veer_left", "veer_right", "spin_out",
                                          "flip_forward", "flip_backward", "roll_left",
                                          "roll_right"});
}

}  // namespace switchback
