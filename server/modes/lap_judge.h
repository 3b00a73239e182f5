// Times one lap, and decides whether it counts. A server and `switchback-lab replay --verify` both
// use it, so they agree to the millisecond.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include "common/level/lap_counter.h"
#include "common/vehicle/vehicle_state.h"
#include "common/world/command.h"

namespace switchback {

inline constexpr std::size_t kSectors = 3;  // of equal length
inline constexpr double kMaxLapSeconds = 1800;

enum class LapFault : std::uint8_t {
  kNone,
  kMissedCheckpoint,
  kCut,
  kInterference,  // it was moved, towed, wrecked or changed by anything but its own driving
  kTooLong,
};

// Those that name the vehicle.
std::vector<Change> changes_to(VehicleId vehicle, std::span<const Command> commands);

class LapJudge {
 public:
  // The vehicle is as it was a tick before it crossed the start line.
  LapJudge(std::shared_ptr<const Racetrack> track, const VehicleState& vehicle, int tick_rate);

  // After each step until it is over, with the changes that were made to the vehicle before it.
  void update(const VehicleState& vehicle, std::span<const Change> changes);

  bool is_over() const { return fault_ != LapFault::kNone || splits_.size() == kSectors; }
  LapFault fault() const { return fault_; }
  // From the start line to the end of each sector so far, in milliseconds.
  const std::vector<std::int64_t>& splits() const { return splits_; }
  // Seconds from the first state to the start line, and from there to now.
  double lead() const { return lead_; }
  double seconds() const { return time() - lead(); }
  double station() const { return counter_.progress(); }
  std::size_t next_checkpoint() const { return counter_.next_checkpoint(); }

 private:
  double time() const { return static_cast<double>(ticks_) / tick_rate_; }
  bool cuts(Vec2 at, double moved, double advanced);

  std::shared_ptr<const Racetrack> track_;
  LapCounter counter_;
  int tick_rate_;
  ModelId model_;
  Vec2 at_;
  Tick ticks_ = 0;
  double lead_ = 0;
  double saved_ = 0;  // m, since it left the road
  bool is_off_ = false;
  std::vector<std::int64_t> splits_;
  LapFault fault_ = LapFault::kNone;
};

}  // namespace switchback
