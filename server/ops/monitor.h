// What the tick thread tells other threads of itself: that it runs, and its figures.
#pragma once

#include <array>
#include <atomic>
#include <cstdint>
#include <mutex>
#include <optional>
#include <span>
#include <string>

#include "common/net/transport.h"
#include "server/authority/authority.h"
#include "server/ops/mode_names.h"

namespace switchback {

// Counts in fixed buckets. The one after the last bound has all that is greater.
struct Distribution {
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
struct Readings {
  std::string level;
  ModeName mode = ModeName::kFree;
  std::uint64_t ticks = 0;
  std::uint64_t late_ticks = 0;
  Distribution tick_seconds{kTickBounds};
  Distribution round_trips{kRoundTripBounds};
  Attendance players;
  std::size_t vehicles = 0;
  int snapshot_rate = 0;
  AuthorityStatistics statistics;
  Traffic traffic;
  std::uint64_t rejected_datagrams = 0;  // the part of `traffic.rejected` that reached no session
  std::uint64_t non_finite = 0;
  std::uint64_t under_ground = 0;
  std::uint64_t level_changes = 0;
  std::uint64_t recording_errors = 0;
};

// Times are seconds on a steady clock.
class Monitor {
 public:
  static constexpr double kLongestStall = 3;

  // For the tick thread, which these never hold up.
  void note_tick(const Readings& readings, double now);
  void note_stop() { stopping_ = true; }

  // What is wrong, if anything.
  std::optional<std::string> ailment(double now) const;
  Readings readings() const;

 private:
  std::atomic<double> last_tick_ = 0;
  std::atomic<bool> started_ = false;
  std::atomic<bool> stopping_ = false;
  mutable std::mutex mutex_;
  Readings readings_;
};

}  // namespace switchback
