// The last seconds of a connection, as the numbers that the graphs plot.
#pragma once

#include <array>
#include <cstdint>
#include <deque>
#include <optional>

#include "client/replica/replica.h"

namespace switchback::desktop::network {

// One column of every graph. An optional is empty if no snapshot gave it a value in that time.
struct NetworkSample {
  double time = 0;  // simulated seconds, at its end
  // In meters: the followed vehicle's, and the largest among the others near it.
  std::optional<double> error;
  std::optional<double> near_error;
  CorrectionBand band = CorrectionBand::kIgnore;  // the followed vehicle's worst
  double ignore_gap = 0;                          // the thresholds then, for that vehicle's speed
  double teleport_gap = 0;
  std::optional<double> rtt_ms;
  std::optional<double> slack_ms;
  double loss_percent = 0;
  double kbits_down = 0;  // over the last second
  double kbits_up = 0;
  double replay_steps = 0;  // a second, of one vehicle
};

class NetworkHistory {
 public:
  static constexpr double kSpan = 10;      // s
  static constexpr double kPeriod = 0.05;  // s for each sample, or the nearest whole ticks

  // After each tick. A new connection starts it afresh.
  void on_tick(const Replica& replica, VehicleId followed);

  // Oldest first.
  const std::deque<NetworkSample>& samples() const { return samples_; }
  // Of the followed vehicle's updates. Unlike the replica's counts, these also rise while
  // corrections are only drawn.
  std::uint64_t count(CorrectionBand band) const { return counts_[static_cast<std::size_t>(band)]; }

 private:
  struct Totals {
    double time = 0;
    ReplicaStatistics statistics;
  };

  void record_errors(const Replica& replica, VehicleId followed);
  void close_sample(const Replica& replica, VehicleId followed, double time);

  std::deque<NetworkSample> samples_;
  NetworkSample open_;
  std::deque<Totals> totals_;  // at the end of each sample of the last second
  std::array<std::uint64_t, 3> counts_{};
};

}  // namespace switchback::desktop::network
