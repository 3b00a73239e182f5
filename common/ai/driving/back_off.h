// Backs away from whatever has stopped a driver who means to hit things, and so avoids nothing.
#pragma once

#include <optional>

#include "common/ai/driving/situation.h"
#include "common/core/random.h"

namespace switchback {

class BackOff {
 public:
  // The controls while it backs away, or else nothing.
  std::optional<Input> update(const Situation& now, Vec2 aim, Random& random);

 private:
  double stalled_time_ = 0;
  double backing_time_left_ = 0;
  Vec2 backed_from_;
  Input backing_;
};

}  // namespace switchback
