// Gets a vehicle going again: by reversing, by flipping, and at last by asking for a reset.
#pragma once

#include "common/ai/driving/situation.h"

namespace switchback {

class Recovery {
 public:
  // `input` while all is well, and always with its counts of presses.
  Input amend(const Situation& now, Input input);

 private:
  void press_buttons(const Situation& now);

  Vec3 anchor_;  // where it last made progress
  double time_at_anchor_ = 0;
  double stalled_time_ = 0;
  double overturned_time_ = 0;
  double reverse_time_left_ = 0;
  float reverse_steer_ = 0;
  Presses flips_ = 0;
  Presses resets_ = 0;
};

}  // namespace switchback
