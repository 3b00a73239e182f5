// Notices a vehicle that is overturned or getting nowhere, and presses the button that helps.
#pragma once

#include <optional>

#include "common/ai/driving/situation.h"

namespace switchback {

class StuckRecovery {
 public:
  // `along` is its place on the line that it follows, if there is one. Adds to `presses`.
  void update(const Situation& now, std::optional<double> along, bool may_reset, Input& presses);
  // Whether it has got no farther for a good while.
  bool blocked() const { return blocked_; }

 private:
  bool progressed(const Situation& now, std::optional<double> along);

  std::optional<Vec3> progress_position_;  // where it last made progress
  std::optional<double> best_along_;
  double idle_time_ = 0;
  double overturned_time_ = 0;
  int flips_ = 0;  // since it was last upright
  std::uint8_t respawns_ = 0;
  bool blocked_ = false;
};

}  // namespace switchback
