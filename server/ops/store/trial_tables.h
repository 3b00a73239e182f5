// The best laps of time trials to and from rows, with the levels and vehicles that they need.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

#include "server/modes/trial_lap_store.h"
#include "server/ops/store/records.h"
#include "server/ops/store/sqlite.h"

namespace switchback::tables {

inline constexpr std::size_t kMaxTrialLaps = 20'000;

struct TrialLapSummary {
  std::int64_t id = 0;
  std::string level_name;
  std::string vehicle_name;
  std::string player_name;
  std::int64_t milliseconds = 0;
  UnixTime driven = 0;
};

struct TrialLapWithContent {
  TrialLap lap;
  Bytes level_blob;
  Bytes vehicle_blob;
};

// Unless the player has a faster one, or there is no room, which goes to the log.
void write_trial_lap(sqlite::Connection& database, const TrialSubmission& submission, UnixTime now);
// Warns of a lap that it cannot read, and leaves it out.
TrialBests read_trial_bests(sqlite::Connection& database, const TrialKey& key);

// By level and vehicle, and then the fastest first. A database from before time trials has none.
std::vector<TrialLapSummary> list_trial_laps(sqlite::Connection& database);
// Throws InputError if there is no such lap, or it is damaged.
TrialLapWithContent read_trial_lap(sqlite::Connection& database, std::int64_t id);

}  // namespace switchback::tables
