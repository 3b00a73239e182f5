// The patrols of a level, who call each other on the radio and investigate in pairs.
#pragma once

#include <array>
#include <cstdint>
#include <functional>
#include <map>
#include <set>
#include <span>
#include <string_view>
#include <vector>

#include "server/modes/salvage/patrol/patrol.h"

namespace switchback {

// How soon patrols grow bold.
enum class Difficulty : std::uint8_t { kEasy, kNormal, kHard, kBrutal };
constexpr auto enum_names(Difficulty /*tag*/) {
  return std::to_array<std::string_view>({"easy", "normal", "hard", "brutal"});
}

class Squad {
 public:
  // The tactical map outlives it.
  Squad(TacticalMap& map, Difficulty difficulty, std::uint64_t seed)
      : map_(&map), difficulty_(difficulty), random_(seed) {}

  void add(VehicleId vehicle, const PatrolRoute& route);
  // Leaves the vehicle to someone else.
  void remove(VehicleId vehicle);

  // Once a tick. It calls `give` with each patrol's input.
  void update(std::span<const VehicleState* const> intruders,
              const std::function<void(VehicleId, const Input&)>& give);

  std::span<const Patrol> patrols() const { return patrols_; }
  SquadState state() const;
  bool has_found(VehicleId wreck) const { return found_.contains(wreck); }
  const std::set<VehicleId>& found_wrecks() const { return found_; }
  // Of the last tick.
  std::span<const RadioCall> calls() const { return calls_; }

 private:
  struct Reply {
    RadioCall call;
    double delay = 0;  // s
  };

  void look_for_wrecks(Patrol& patrol, const VehicleState& own,
                       std::span<const VehicleState* const> wrecks);
  void react(Patrol& patrol);
  Patrol* nearest_free(const Patrol& caller);
  void raise_alarm(Patrol& finder, Vec2 place);
  void stand_down(Patrol& patrol, double delay);
  void release_watcher(const Patrol& investigator);
  void say(const Patrol& patrol, RadioLine line, double delay = 0);

  TacticalMap* map_;
  Difficulty difficulty_;
  Random random_;
  std::vector<Patrol> patrols_;
  std::map<VehicleId, VehicleId> watchers_;  // by investigator
  std::set<VehicleId> glimpsed_;             // wrecks
  std::set<VehicleId> found_;
  int alarms_ = 0;
  bool searching_ = false;
  std::vector<Reply> replies_;
  std::vector<RadioCall> calls_;
};

}  // namespace switchback
