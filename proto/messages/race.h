// What a server tells its clients of a race. Times are whole milliseconds from the start signal.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "common/core/field.h"
#include "common/core/ids.h"
#include "common/core/tick.h"

namespace switchback {

enum class RacePhase : std::uint8_t {
  kNone,     // the server is not in race mode
  kWaiting,  // for someone to race
  kCountdown,
  kRunning,
  kResults,
};
constexpr auto enum_names(RacePhase /*tag*/) {
  return std::to_array<std::string_view>({"none", "waiting", "countdown", "running", "results"});
}

struct RaceStatus {
  std::uint32_t number = 0;  // from 1; the standings start empty when it changes
  RacePhase phase = RacePhase::kNone;
  std::uint16_t laps = 0;
  Tick start = 0;  // the last that the grid is held for
  Tick end = 0;    // of the time limit or of the results; 0 for none

  bool operator==(const RaceStatus&) const = default;
  template <class Archive>
  void serialize(Archive& ar) {
    ar(field("number", number), field("phase", phase), field("laps", laps),
       field("start", start, within(0, 1e15)), field("end", end, within(0, 1e15)));
  }
};

enum class RacerState : std::uint8_t { kRacing, kWrongWay, kMissedCheckpoint, kFinished };
constexpr auto enum_names(RacerState /*tag*/) {
  return std::to_array<std::string_view>({"racing", "wrong_way", "missed_checkpoint", "finished"});
}

// What changes within a lap.
struct RacerProgress {
  std::uint16_t position = 0;  // from 1
  RacerState state = RacerState::kRacing;
  std::uint16_t next_checkpoint = 0;
  std::uint32_t gap_ms = 0;  // behind the first to pass its last checkpoint, or its next

  bool operator==(const RacerProgress&) const = default;
  template <class Archive>
  void serialize(Archive& ar) {
    ar(field("position", position), field("state", state),
       field("next_checkpoint", next_checkpoint), field("gap_ms", gap_ms));
  }
};

// Each time is 0 until there is a lap.
struct RacerLaps {
  std::uint16_t count = 0;
  std::uint32_t total_ms = 0;  // when the last ended
  std::uint32_t last_ms = 0;
  std::uint32_t best_ms = 0;

  bool operator==(const RacerLaps&) const = default;
  template <class Archive>
  void serialize(Archive& ar) {
    ar(field("count", count), field("total_ms", total_ms), field("last_ms", last_ms),
       field("best_ms", best_ms));
  }
};

struct RacerName {
  static constexpr std::size_t kMaxSize = 32;  // bytes
  std::string text;
  bool ai = false;

  bool operator==(const RacerName&) const = default;
  template <class Archive>
  void serialize(Archive& ar) {
    ar(field("text", text, any().at_most(kMaxSize)), field("ai", ai));
  }
};

// One line of the standings.
struct Standing {
  VehicleId vehicle = kNoVehicle;
  RacerName name;
  RacerProgress progress;
  RacerLaps laps;

  bool operator==(const Standing&) const = default;
};

// The parts of a line that are new. Position 0 removes it.
struct StandingChange {
  VehicleId vehicle = kNoVehicle;
  RacerProgress progress;
  std::optional<RacerLaps> laps;
  std::optional<RacerName> name;

  template <class Archive>
  void serialize(Archive& ar) {
    ar(field("vehicle", vehicle), field("progress", progress), field("laps", laps),
       field("name", name));
  }
};

struct RaceUpdate {
  static constexpr std::size_t kMaxChanges = 64;
  RaceStatus status;
  std::vector<StandingChange> changes;

  template <class Archive>
  void serialize(Archive& ar) {
    ar(field("status", status), field("changes", changes, any().at_most(kMaxChanges)));
  }
};

}  // namespace switchback
