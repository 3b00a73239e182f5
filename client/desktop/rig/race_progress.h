// The laps of one vehicle as the client times them. A mode's own are only text to a client.
#pragma once

#include <memory>
#include <optional>

#include "common/level/lap_counter.h"
#include "common/sim/world.h"
#include "proto/values/game_values.h"

namespace switchback::desktop {

// Times are in seconds, and 0 where there is none.
struct RaceProgress {
  double distance = 0;  // m driven
  double best_lap = 0;
  double last_lap = 0;
  double current_lap = 0;
  double race_time = 0;
  int laps = 0;      // that are complete
  int position = 0;  // from 1, where the mode has standings
};

class RaceTimer {
 public:
  // Call it for each tick. Another level or vehicle starts it anew, as does a round's countdown.
  const RaceProgress& update(const World& world, const VehicleState& vehicle, Tick tick,
                             const GameValues& values);

 private:
  void use_level(std::shared_ptr<const Level> level);
  void restart(LapStart start, const TimedPosition& now);
  bool is_on_grid(Vec2 at) const;

  std::shared_ptr<const Level> level_;
  std::shared_ptr<const Racetrack> track_;  // null on a level with no course
  std::optional<LapCounter> counter_;
  VehicleId vehicle_ = kNoVehicle;
  std::uint8_t respawns_ = 0;
  bool standing_start_ = false;
  double started_at_ = 0;
  RaceProgress progress_;
};

}  // namespace switchback::desktop
