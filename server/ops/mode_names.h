// What operators and their scripts call each mode.
#pragma once

#include <array>
#include <string_view>

#include "common/core/ids.h"
#include "server/modes/match_settings.h"

namespace switchback {

inline constexpr std::array<std::string_view, 4> kModeNames{"free", "race", "derby", "salvage"};

inline std::string_view name_of(ModeName mode) { return kModeNames.at(number_of(mode)); }

}  // namespace switchback
