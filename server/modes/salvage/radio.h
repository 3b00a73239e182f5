// What AI drivers say, and how much a patrol has noticed.
#pragma once

#include <array>
#include <cstdint>
#include <string_view>

#include "common/core/ids.h"

namespace switchback {

enum class Alertness : std::uint8_t { kCalm, kNoticing, kDistracted, kAware };

// Each is a text under "radio".
enum class RadioLine : std::uint8_t {
  // Of patrols.
  kIWillCheck,
  kCoveringYou,
  kGoCheck,
  kOnMyWay,
  kAllClear,
  kWreckFound,
  kContact,
  kLostThem,
  // Of teammates.
  kFollowMe,
  kComingBack,
  kMakingRoom,
  kComingToHelp,
  kCatch,
  kCargoAboard,
  kLyingLow,
  kLastLoad,
};
constexpr auto enum_names(RadioLine /*tag*/) {
  return std::to_array<std::string_view>(
      {"i_will_check", "covering_you", "go_check", "on_my_way", "all_clear", "wreck_found",
       "contact", "lost_them", "follow_me", "coming_back", "making_room", "coming_to_help", "catch",
       "cargo_aboard", "lying_low", "last_load"});
}

struct RadioCall {
  VehicleId speaker = kNoVehicle;
  RadioLine line = RadioLine::kIWillCheck;

  bool operator==(const RadioCall&) const = default;
};

}  // namespace switchback
