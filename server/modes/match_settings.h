// What the operator of a server chooses about its rules and its AI.
#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "common/core/value.h"
#include "server/modes/mode_records.h"

namespace switchback {

struct ModeEntry;
class TrialLapStore;

struct RecallSettings {
  double stray_distance = 150;  // m, past which a vehicle comes unasked; 0 for never
};

struct MatchSettings {
  std::string mode = "free";
  std::size_t ai = 0;
  double ai_skill = 1;  // multiplies the pace of each opponent, and limits its throttle
  std::vector<std::string> ai_vehicles;  // offered ones, which the opponents take in turn
  std::uint64_t seed = 1;
  // Those of each mode's `ModeOption`s that were given, and any of `RoundTimes`.
  Value::Table options;
  RecallSettings recall;
  std::optional<std::string> cache_folder;  // for navigation meshes
  double probe_angle_deg = 0;               // of opponents and traffic
  bool is_paced = false;  // by the real clock, so that a tick must not wait for the disk
  bool ai_debug = false;  // whether clients may see the paths, aims and probes of AI drivers
  const ModeEntry* own_mode = nullptr;  // a mode that is not in the registry; it outlives the match
  std::map<std::string, std::string> script_settings;
  // All of a server's matches share these.
  std::shared_ptr<ModeRecords> records = std::make_shared<ModeRecords>();
  TrialLapStore* trial_laps = nullptr;  // if there is none, best laps last as long as the mode
};

}  // namespace switchback
