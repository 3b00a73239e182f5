// Rations the work of route planning among ticks. It counts effort, whose unit is the building of
// one cell of a tile, and never reads a clock. So a run does not depend on the machine or the disk.
#pragma once

#include <cstdint>
#include <functional>
#include <future>
#include <limits>
#include <optional>

#include "common/core/tick.h"

namespace switchback {

// It has no limit until the first tick begins.
class PlanningBudget {
 public:
  static constexpr std::int64_t kEffortPerSecond = 360'000;  // of simulated time
  static constexpr std::int64_t kMaxEffortOfTick = 6000;     // 2 to 4 ms

  // Returns false if this tick has begun already.
  bool begin_tick(Tick tick, int tick_rate);
  bool is_limited() const { return tick_.has_value(); }
  // Negative after a large job, until later ticks have paid for it.
  std::int64_t left() const { return left_; }
  // All that was spent on the caller's thread.
  std::int64_t foreground_effort() const { return foreground_effort_; }

  // For a small step that the caller takes itself.
  void spend(std::int64_t effort);
  // Runs `work` and then `finish`. If that is more effort than is left, `work` gets a thread of its
  // own, and `finish` runs in the first tick that has any left. Until then nothing else is planned,
  // so `work` may read a mesh.
  void run(std::int64_t effort, std::function<void()> work, std::function<void()> finish);
  // Completes such a job now.
  void settle();

 private:
  std::optional<Tick> tick_;
  std::int64_t left_ = std::numeric_limits<std::int64_t>::max();
  std::int64_t foreground_effort_ = 0;
  std::function<void()> finish_;
  std::future<void> job_;
};

}  // namespace switchback
