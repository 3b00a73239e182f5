// A race's own game values, for bots and other programs, and its part of the report. Times are
// from the start signal.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "proto/values/value_changes.h"

namespace switchback {

enum class RacerState : std::uint8_t { kRacing, kWrongWay, kMissedCheckpoint, kFinished };
constexpr auto enum_names(RacerState /*tag*/) {
  return std::to_array<std::string_view>({"racing", "wrong_way", "missed_checkpoint", "finished"});
}

// What changes within a lap.
struct RacerProgress {
  static constexpr std::string_view kName = "progress";
  static constexpr Audience kAudience = Audience::kOwner;

  std::uint16_t position = 0;  // from 1
  RacerState state = RacerState::kRacing;
  std::uint16_t next_checkpoint = 0;
  std::uint32_t gap_ms = 0;  // behind the first to pass its last checkpoint, or its next

  bool operator==(const RacerProgress&) const = default;
  void serialize(auto& ar) {
    ar(field("position", position), field("state", state),
       field("next_checkpoint", next_checkpoint), field("gap_ms", gap_ms));
  }
};

// Each time is 0 until there is a lap.
struct RacerLaps {
  static constexpr std::string_view kName = "laps";
  static constexpr Audience kAudience = Audience::kEveryone;

  std::uint16_t count = 0;
  std::uint32_t total_ms = 0;  // when the last ended
  std::uint32_t last_ms = 0;
  std::uint32_t best_ms = 0;

  bool operator==(const RacerLaps&) const = default;
  void serialize(auto& ar) {
    ar(field("count", count), field("total_ms", total_ms), field("last_ms", last_ms),
       field("best_ms", best_ms));
  }
};

// One line of the standings.
struct Standing {
  VehicleId vehicle = kNoVehicle;
  std::uint32_t player = 0;  // 0 for an opponent
  std::string name;
  RacerProgress progress;
  RacerLaps laps;

  bool operator==(const Standing&) const = default;
};

struct RacerResult {
  std::size_t position = 0;
  std::string name;
  bool ai = false;
  VehicleId vehicle = kNoVehicle;
  int laps = 0;
  std::optional<double> time;  // if it finished
  std::optional<double> best_lap;
  int resets = 0;

  void serialize(auto& ar) {
    ar(field("position", position), field("name", name), field("ai", ai), field("vehicle", vehicle),
       field("laps", laps), field("time_s", time), field("best_lap_s", best_lap),
       field("resets", resets));
  }
};

struct RaceResult {
  static constexpr std::string_view kList = "races";

  std::uint32_t number = 0;
  int laps = 0;
  bool complete = false;            // as opposed to called off
  std::vector<RacerResult> racers;  // the winner first

  void serialize(auto& ar) {
    ar(field("number", number), field("laps", laps), field("complete", complete),
       field("results", racers));
  }
};

}  // namespace switchback
