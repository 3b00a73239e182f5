// How soon patrols grow bold.
#pragma once

#include <array>
#include <cstdint>
#include <limits>
#include <string_view>

#include "common/core/ids.h"

namespace switchback {

enum class Difficulty : std::uint8_t { kEasy, kNormal, kHard, kBrutal };
constexpr auto enum_names(Difficulty /*tag*/) {
  return std::to_array<std::string_view>({"easy", "normal", "hard", "brutal"});
}

constexpr int alarms_until_bold(Difficulty difficulty) {
  return std::array{std::numeric_limits<int>::max(), 3, 2, 0}[number_of(difficulty)];
}

}  // namespace switchback
