// The laps of a lone vehicle: by the level's checkpoints, or else by distance along its first
// route.
#pragma once

#include <memory>
#include <optional>

#include "common/level/lap_counter.h"
#include "common/sim/world.h"

namespace switchback {

class LapTimer {
 public:
  LapTimer(const World& world, const VehicleState& vehicle);

  // Call it after each step. Returns the seconds of a lap that has just ended.
  std::optional<double> update(const World& world, const VehicleState& vehicle);
  int laps() const { return laps_; }

 private:
  std::shared_ptr<const Racetrack> track_;  // null on a level with no route
  std::optional<LapCounter> counter_;
  double station_ = 0;
  double finish_ = 0;  // the station at which this lap ends
  double lap_began_at_ = 0;
  int laps_ = 0;
};

}  // namespace switchback
