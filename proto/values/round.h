// The game values that every client understands, with or without a screen.
#pragma once

#include <array>
#include <cstdint>
#include <string_view>

#include "common/core/tick.h"
#include "common/level/area.h"
#include "proto/values/value_changes.h"

namespace switchback {

inline constexpr Rule kValueTickRule = within(0, 1e15);

enum class RoundPhase : std::uint8_t { kWaiting, kCountdown, kRunning, kResults };
constexpr auto enum_names(RoundPhase /*tag*/) {
  return std::to_array<std::string_view>({"waiting", "countdown", "running", "results"});
}

// Of the world, in a mode that is played in rounds. The HUD draws its start lights from it.
struct RoundStatus {
  static constexpr std::string_view kName = "round";
  static constexpr Audience kAudience = Audience::kEveryone;

  std::uint32_t number = 0;  // from 1
  RoundPhase phase = RoundPhase::kWaiting;
  Tick start = 0;  // the last of the countdown
  Tick end = 0;    // of the time limit or of the results; 0 for none

  void serialize(auto& ar) {
    ar(field("number", number), field("phase", phase), field("start", start, kValueTickRule),
       field("end", end, kValueTickRule));
  }
};

enum class BotTask : std::uint8_t { kRoam, kDriveCourse, kAttack, kChase, kPush, kDefend };
constexpr auto enum_names(BotTask /*tag*/) {
  return std::to_array<std::string_view>(
      {"roam", "drive_course", "attack", "chase", "push", "defend"});
}

// What a bot does to take part, from the round's start on; until then it holds still. It is of a
// vehicle, or else of the world. With none, a bot roams.
struct BotOrder {
  static constexpr std::string_view kName = "bot";
  static constexpr Audience kAudience = Audience::kOwner;

  BotTask task = BotTask::kRoam;
  Area area{.radius = 1};       // that it attacks in or defends, or toward whose center it pushes
  bool needs_reset = false;     // it cannot go on from where it is
  VehicleId body = kNoVehicle;  // that it chases, pushes or defends against

  void serialize(auto& ar) {
    ar(field("task", task), field("area", area), field("needs_reset", needs_reset),
       field("body", body));
  }
};

}  // namespace switchback
