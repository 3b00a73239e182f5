// The order to attack in an area: run at a target, and back off for the next run.
#pragma once

#include <cstdint>
#include <optional>

#include "common/ai/driving/back_off.h"
#include "common/ai/driving/situation.h"
#include "common/core/random.h"
#include "common/level/area.h"

namespace switchback {

class AttackOrder {
 public:
  AttackOrder(const Area& area, std::uint64_t seed) : area_(area), random_(seed) {}

  // The controls while it backs away from what has stopped it, or else nothing.
  std::optional<Input> back_off(const Situation& now, const SteeringTarget& aim) {
    return back_off_.update(now, aim.point, random_);
  }
  // Nothing while the area holds no target.
  std::optional<SteeringTarget> aim(const Situation& now);

 private:
  // Whether it is making room, as opposed to attacking.
  bool runs_up() const { return run_up_time_left_ > 0; }

  Area area_;
  Random random_;
  VehicleId victim_ = kNoVehicle;
  double chase_time_ = 0;
  double run_up_time_left_ = 0;
  Vec2 run_up_;
  BackOff back_off_;
};

}  // namespace switchback
