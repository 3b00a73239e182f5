// Counts one vehicle's checkpoints and laps from its positions.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>

#include "common/level/racetrack.h"

namespace switchback {

// Where a vehicle is at one time.
struct TimedPosition {
  Vec2 at;
  double time = 0;  // s
  // As in its state. A move over which this changes is a jump, and crosses nothing.
  std::uint8_t respawns = 0;
};

struct Lap {
  double seconds = 0;
  double ended_at = 0;
};

enum class LapStart : std::uint8_t {
  kStanding,  // from a grid: the first lap begins with the first position
  kFlying,    // from anywhere: it begins at the start line
};

// Only the next checkpoint counts, and only when crossed forward. An open track has one lap.
class LapCounter {
 public:
  LapCounter(std::shared_ptr<const Racetrack> track, LapStart start, const TimedPosition& first);

  // Takes the vehicle to have moved steadily from the last position. Returns a lap that this ends.
  std::optional<Lap> update(const TimedPosition& now);

  int laps() const { return laps_; }
  double lap_began_at() const { return lap_began_at_; }
  // Its index in the course.
  std::size_t next_checkpoint() const;
  // How many it has passed since its first lap began, and when it passed the last.
  std::size_t passes() const { return passes_; }
  double passed_at() const { return passed_at_; }
  // The station of that checkpoint in this lap.
  double passed_station() const;
  // Meters along the track over all laps, up to the next checkpoint at most.
  double progress() const;
  bool wrong_way() const { return wrong_way_; }
  // It went past its next checkpoint, and has yet to come back to the stretch that leads there.
  bool missed_checkpoint() const { return missed_; }

 private:
  std::optional<Lap> pass_gate(double time);
  void find_station();
  void follow_station(double moved);
  bool is_done() const { return !track_->closed() && laps_ > 0; }
  const Gate& next_gate() const { return track_->gates()[next_]; }

  std::shared_ptr<const Racetrack> track_;
  TimedPosition last_;
  std::size_t next_;  // of the track's gates; 0 only before a flying start
  int laps_ = 0;
  std::size_t passes_ = 0;
  double passed_at_;
  double lap_began_at_;

  double station_ = 0;
  double turning_station_ = 0;  // the farthest in the direction in which it is held to be going
  double next_search_ = 0;      // s
  bool cut_across_ = false;
  bool wrong_way_ = false;
  bool missed_ = false;
};

}  // namespace switchback
