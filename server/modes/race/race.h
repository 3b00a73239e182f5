// One race as a value: who is in it, how far each has got, and who leads. Times are seconds from
// the start signal.
#pragma once

#include <memory>
#include <optional>
#include <span>
#include <utility>
#include <vector>

#include "common/level/lap_counter.h"
#include "common/vehicle/vehicle_state.h"
#include "server/modes/entrants.h"
#include "server/modes/race/race_values.h"

namespace switchback {

struct Racer : Entrant {
  LapCounter counter;
  double grid_station = 0;
  double farthest = 0;      // of its progress
  double gap = 0;           // behind the first to pass its last checkpoint, or its next
  double gain_from = 0;     // its progress at its last gain, or where it has since fallen back to
  double gained_at = 0;     // when it last got past that
  double moved_at = 0;      // when it last moved, or was placed
  double right_way_at = 0;  // when it was last not going the wrong way
  std::optional<Lap> last_lap;
  std::optional<double> best_lap;
  std::optional<double> finished_at;
  int resets = 0;
  std::optional<ModelId> lap_model;  // nothing if it has been tuned during this lap
  std::optional<ModelId> last_lap_model;

  // Where a reset puts it: at its last checkpoint, or on the grid until it reaches the start line.
  double return_station() const;
};

class Race {
 public:
  Race(std::shared_ptr<const Racetrack> track, int laps) : track_(std::move(track)), laps_(laps) {}

  // Its vehicle stands on the grid.
  void enter(const Entrant& entrant, const VehicleState& vehicle, double time);
  void retire(VehicleId vehicle);
  // Call it for each racer after each tick. Returns whether the racer has just ended a lap.
  bool advance(Racer& racer, const VehicleState& vehicle, double time);
  // Puts the leader first.
  void rank();

  std::span<Racer> racers() { return racers_; }
  std::span<const Racer> racers() const { return racers_; }
  // Null for a vehicle that is not in the race.
  const Racer* find(VehicleId vehicle) const;
  bool has_player() const;
  // When it ends although some have yet to finish. It is firm once there is a winner.
  double time_limit() const;
  bool has_winner() const { return won_at_.has_value(); }
  // Those who have finished do not wait for a player who is getting nowhere.
  bool is_over(double time) const;

  // Both are in the order of the last ranking.
  std::vector<Standing> standings() const;
  std::vector<RacerResult> results() const;

 private:
  std::shared_ptr<const Racetrack> track_;
  int laps_;
  std::vector<Racer> racers_;
  std::vector<double> first_passes_;  // when anyone first passed each checkpoint, over all laps
  double last_gain_ = 0;              // when anyone last got farther than before
  std::optional<double> won_at_;
};

}  // namespace switchback
