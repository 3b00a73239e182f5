// What the operator of a server chooses about its rules and its AI.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>

#include "common/ai/patrol/difficulty.h"

namespace switchback {

enum class ModeName : std::uint8_t { kFree, kRace, kDerby, kSalvage };

struct RaceSettings {
  std::optional<int> laps;  // in place of the level's
  double countdown_seconds = 5;
  double results_seconds = 10;
};

struct DerbySettings {
  double countdown_seconds = 5;
  double most_seconds = 300;
  double results_seconds = 10;
};

struct SalvageSettings {
  Difficulty difficulty = Difficulty::kNormal;
  double countdown_seconds = 5;
  double results_seconds = 15;
};

struct ValetSettings {
  double stray_distance = 150;              // m, past which a vehicle comes unasked; 0 for never
  std::optional<std::string> cache_folder;  // for navigation meshes
};

struct MatchSettings {
  ModeName mode = ModeName::kFree;
  std::size_t ai = 0;
  std::uint64_t seed = 1;
  RaceSettings race;
  DerbySettings derby;
  SalvageSettings salvage;
  ValetSettings valet;
  double probe_angle_deg = 0;  // of opponents and traffic
  bool ai_debug = false;       // whether clients may see what drivers have in mind
};

}  // namespace switchback
