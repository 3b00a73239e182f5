// The order to chase a body, to push it toward a place, or to keep it from one.
#pragma once

#include "common/ai/driving/back_off.h"

namespace switchback {

class PursuitOrder {
 public:
  explicit PursuitOrder(std::uint64_t seed) : random_(seed) {}

  // It may add a jump to `presses`.
  Input drive(const Situation& now, Input& presses, DriverDebugInfo& debug_info);

  Pursuit pursuit;

 private:
  Random random_;
  BackOff back_off_;
};

}  // namespace switchback
