// The [salvage] table of a level.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "common/level/level.h"

namespace switchback {

inline constexpr std::size_t kMaxCargo = 32;
inline constexpr std::size_t kMaxTeammates = 16;
inline constexpr std::size_t kMaxPatrols = 32;
inline constexpr Rule kSalvagePlace = within(kMaxLevelSize).required();
inline constexpr Rule kSalvageVehicle = any().at_most(4096);
inline constexpr Rule kLevelPostsRule = any().at_most(4096);

enum class PostKind : std::uint8_t { kFollow, kCover, kHide, kClimb };
constexpr auto enum_names(PostKind /*tag*/) {
  return std::to_array<std::string_view>({"follow", "cover", "hide", "climb"});
}

// A place for an AI driver to be, beside those that come from the navigation mesh.
struct LevelPost {
  Vec2 at;
  PostKind kind = PostKind::kFollow;

  void serialize(auto& ar) {
    ar(field("at_m", at, kSalvagePlace), field("kind", kind, any().required()));
  }
};

// A way that a teammate can show.
struct LeadRoute {
  std::string name;
  std::vector<Vec2> points;
  std::vector<double> waits;  // m along it, rising; by default every so often
  double ahead = 35;          // m from the player, within which a wait point counts as passed
  bool speed_bands = true;

  void serialize(auto& ar) {
    ar(field("name", name, any().at_most(64).required()), field("points_m", points, kSalvagePlace),
       field("waits_m", waits, within(0, 1e7)), field("ahead_m", ahead, within(5, 200)),
       field("speed_bands", speed_bands));
  }
};

struct CargoSite {
  std::string vehicle = "cargo";
  Vec2 at;
  std::string route;       // that leads to it, if any
  std::string home_route;  // by default, that one backward

  void serialize(auto& ar) {
    ar(field("vehicle", vehicle, kSalvageVehicle), field("at_m", at, kSalvagePlace),
       field("route", route, any().at_most(64)),
       field("home_route", home_route, any().at_most(64)));
  }
};

// One patrol's way, from each point to the next and from the last to the first.
struct PatrolRoute {
  std::string vehicle = "guard";
  std::vector<Vec2> points;
  double speed = 6;
  double sight = 70;       // m
  double sight_deg = 110;  // from edge to edge

  void serialize(auto& ar) {
    ar(field("vehicle", vehicle, kSalvageVehicle), field("points_m", points, kSalvagePlace),
       field("speed_mps", speed, within(2, 30)), field("sight_m", sight, within(10, 300)),
       field("sight_deg", sight_deg, within(10, 360)));
  }
};

struct SalvagePlan {
  static constexpr std::string_view kName = "salvage";

  Area home;
  double minutes = 20;
  // The teammates' vehicles, and what the recovery vehicle throws.
  std::string hauler = "crane";
  std::string recovery = "scout";
  std::string scout = "scout";
  std::string escort = "guard";
  std::string repair_pack = "pack";
  int repair_packs = 2;  // of each recovery vehicle, in each round
  std::vector<CargoSite> cargo;
  std::vector<LeadRoute> routes;
  std::vector<PatrolRoute> patrols;
  std::vector<LevelPost> posts;

  // Each key that names a vehicle, with its value.
  std::vector<std::pair<std::string, std::string*>> vehicles();
  void resolve(const std::string& level_path, Level& level, std::vector<Problem>& problems);

  void serialize(auto& ar) {
    ar(field("home", home, any().required()), field("minutes", minutes, within(1, 600)),
       field("hauler", hauler, kSalvageVehicle), field("recovery", recovery, kSalvageVehicle),
       field("scout", scout, kSalvageVehicle), field("escort", escort, kSalvageVehicle),
       field("repair_pack", repair_pack, kSalvageVehicle),
       field("repair_packs", repair_packs, within(0, 100)),
       field("cargo", cargo, any().at_most(kMaxCargo).required()),
       field("route", routes, any().at_most(2 * kMaxCargo)),
       field("patrol", patrols, any().at_most(kMaxPatrols)), field("post", posts, kLevelPostsRule));
  }
};

}  // namespace switchback
