// The health and the metrics that the tick thread publishes for other threads.
#pragma once

#include <array>
#include <atomic>
#include <cstdint>
#include <mutex>
#include <optional>
#include <span>
#include <string>

#include "server/ops/run_report.h"

namespace switchback {

// Counts in fixed buckets. The one after the last bound has all that is greater.
struct BucketHistogram {
  std::span<const double> bounds;
  std::array<std::uint64_t, 16> counts{};
  double sum = 0;

  void add(double value);
};

// In seconds.
inline constexpr std::array kTickBounds{0.00025, 0.0005, 0.001, 0.002, 0.004, 0.008, 0.012,
                                        0.016,   0.025,  0.05,  0.1,   0.25,  1.0};
inline constexpr std::array kRoundTripBounds{0.005, 0.01, 0.025, 0.05, 0.075, 0.1,
                                             0.15,  0.2,  0.3,   0.5,  1.0};

// Counts are since the start of the run.
struct ServerMetrics {
  std::string level;
  std::string mode;
  TickCounts counts;
  BucketHistogram tick_seconds{kTickBounds};
  BucketHistogram round_trips{kRoundTripBounds};
  PlayerCounts players;
  std::size_t vehicles = 0;
  int snapshot_rate = 0;
  AuthorityStatistics statistics;
  Traffic traffic;
  std::uint64_t rejected_datagrams = 0;  // the part of `traffic.rejected` that reached no session
  std::uint64_t level_changes = 0;
  std::uint64_t recording_errors = 0;
};

// Times are seconds on a steady clock.
class TickMonitor {
 public:
  static constexpr double kMaxTickGap = 3;

  // For the tick thread, which these never hold up.
  void record_tick(const ServerMetrics& metrics, double now);
  void record_stop() { stopping_ = true; }

  // Nothing while the server is healthy.
  std::optional<std::string> health_problem(double now) const;
  ServerMetrics metrics() const;

 private:
  std::atomic<double> last_tick_ = 0;
  std::atomic<bool> started_ = false;
  std::atomic<bool> stopping_ = false;
  mutable std::mutex mutex_;
  ServerMetrics metrics_;
};

}  // namespace switchback
