// What a match's modes have decided, for a report.
#pragma once

#include <cstddef>
#include <cstdint>
#include <deque>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "common/core/ids.h"
#include "common/vehicle/gear/condition.h"

namespace switchback {

// Times are in seconds.
struct RacerResult {
  std::string name;
  bool ai = false;
  VehicleId vehicle = kNoVehicle;
  int laps = 0;
  std::optional<double> time;  // if it finished
  std::optional<double> best_lap;
  int resets = 0;
};

struct RaceResult {
  std::uint32_t number = 0;
  int laps = 0;
  bool complete = false;            // as opposed to called off
  std::vector<RacerResult> racers;  // the winner first
};

// A whole lap in one model.
struct PlayerLap {
  std::uint32_t player = 0;
  std::string name;
  ModelId model{};
  double seconds = 0;
};

struct DerbyPlace {
  std::string name;
  bool ai = false;
  VehicleId vehicle = kNoVehicle;
  double damage = 0;                // from 0 to 1
  std::optional<double> out_at;     // unless it was still running
  std::optional<WreckCause> cause;  // unless it was running, or left
};

struct DerbyResult {
  std::uint32_t number = 0;
  bool complete = false;           // as opposed to called off
  std::vector<DerbyPlace> places;  // the winner first
};

struct SalvageResult {
  std::uint32_t number = 0;
  bool complete = false;  // as opposed to called off
  double seconds = 0;
  std::size_t cargo = 0;
  std::vector<double> deliveries;  // when each was
  bool searched = false;           // the patrols found a wreck
};

struct MatchRecord {
  static constexpr std::size_t kMaxRaces = 100;
  std::uint64_t laps = 0;              // by anyone, in any race
  std::deque<RaceResult> races;        // the latest
  std::vector<PlayerLap> player_laps;  // that ended in the last update
  std::deque<DerbyResult> derbies;     // the latest
  std::deque<SalvageResult> salvages;  // the latest
  std::uint64_t deliveries = 0;
  std::uint64_t revives = 0;

  void add(DerbyResult derby) { keep(derbies, std::move(derby)); }
  void add(SalvageResult round) { keep(salvages, std::move(round)); }

 private:
  template <class Result>
  static void keep(std::deque<Result>& latest, Result result) {
    if (latest.size() == kMaxRaces) latest.pop_front();
    latest.push_back(std::move(result));
  }
};

}  // namespace switchback
