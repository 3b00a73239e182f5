// Decides what the blows of each step do. Only a server has one, and its verdicts are commands.
#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <span>
#include <utility>
#include <vector>

#include "common/core/random.h"
#include "common/sim/world.h"

namespace switchback {

// What a world does not know of its drivers.
struct Crews {
  std::function<bool(VehicleId)> is_manned = [](VehicleId) { return true; };
  // Of a vehicle that an AI drives, in radians over the map.
  std::function<std::optional<double>(VehicleId)> intended_heading;
  // Whether what one vehicle does to another counts. By default it does.
  std::function<bool(VehicleId by, VehicleId victim)> is_fair;
};

class Referee {
 public:
  explicit Referee(std::uint64_t seed = 1) : random_(seed) {}

  // Once after each step. The caller applies the verdicts before the next, in order. They last
  // until the next call.
  std::span<const Change> judge(const World& world, const Crews& crews = {});
  // Of a vehicle that has been repaired or put elsewhere: what it took before that is void.
  void forget(VehicleId vehicle);

 private:
  // One crash, which the solver spreads over a few ticks.
  struct Crash {
    double impulse = 0;
    Tick last = 0;
  };
  // What a vehicle has taken that is too little for a command yet.
  struct Tally {
    double damage = 0;  // in the units of `Condition::damage`
    double depth = 0;   // cm
    double scrape = 0;
    Vec3 point;
    VehicleId by = kNoVehicle;
    Tick since = 0;
  };
  // An AI or rail vehicle that was rammed a moment ago.
  struct Ram {
    VehicleId by = kNoVehicle;
    Tick at = 0;
    std::optional<double> heading;  // that it meant to keep
    std::optional<RailState> rail;
  };

  void judge_impact(const World& world, const Crews& crews, const VehicleState& victim,
                    const Blow& blow);
  void judge_shot(const World& world, const Crews& crews, const VehicleState& shooter);
  // `speed` is the harmful part of a blow, over the victim's mass.
  Tally& count(const World& world, const VehicleState& victim, const Blow& blow, double speed);
  void settle_tallies(const World& world);
  void watch_the_rammed(const World& world);
  void wreck(const World& world, const VehicleState& victim, VehicleId by, WreckCause cause,
             const Vec3& point);

  Random random_;
  std::map<std::pair<VehicleId, VehicleId>, Crash> crashes_;  // by victim and striker
  std::map<VehicleId, Tally> tallies_;
  std::map<VehicleId, Ram> rams_;
  std::vector<VehicleId> wrecked_;    // in this call
  std::vector<VehicleId> forgotten_;  // since the last one
  std::vector<Change> verdicts_;
};

}  // namespace switchback
