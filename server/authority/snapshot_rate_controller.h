// Lowers the snapshot rate while ticks take too long, and raises it again when they do not.
#pragma once

#include <cstdint>

namespace switchback {

struct OverloadStatistics {
  std::uint64_t ticks = 0;  // at a lowered rate
  std::uint64_t episodes = 0;
  int lowest_snapshot_rate = 0;
};

class SnapshotRateController {
 public:
  SnapshotRateController(int tick_rate, int snapshot_rate);

  // After each tick, with the seconds that it took. It logs each change of the rate.
  void add_tick(double seconds);

  int snapshot_rate() const;
  const OverloadStatistics& overload() const { return overload_; }

 private:
  bool would_fit_a_step_up(double load) const;
  void lower(double load);
  void raise();

  int tick_rate_;
  int full_rate_;
  int step_ = 0;  // down from the full rate

  // Of the second being measured.
  int ticks_ = 0;
  double busy_ = 0;  // in ticks
  double elapsed_ = 0;

  // In such seconds.
  int low_load_time_ = 0;
  int raise_delay_;  // the time of low load that it waits for
  int since_raised_;
  bool at_floor_ = false;
  OverloadStatistics overload_;
};

}  // namespace switchback
