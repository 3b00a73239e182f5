// The order to fight in a derby: run at a rival, and back off for the next run.
#pragma once

#include <cstdint>
#include <optional>

#include "common/ai/driving/situation.h"
#include "common/core/random.h"

namespace switchback {

class Brawl {
 public:
  explicit Brawl(std::uint64_t seed) : random_(seed) {}

  // The controls while it backs away from what has stopped it, or else nothing.
  std::optional<Input> back_off(const Situation& now, const Aim& aim);
  // Nothing while the arena holds no rival.
  std::optional<Aim> aim(const Situation& now);

 private:
  // Whether it is making room, as opposed to attacking.
  bool runs_up() const { return run_up_time_left_ > 0; }

  Random random_;
  VehicleId rival_ = kNoVehicle;
  double stalled_time_ = 0;
  double backing_time_left_ = 0;
  double chase_time_ = 0;
  double run_up_time_left_ = 0;
  Vec2 run_up_;
  Vec2 backed_from_;
  Input backing_;
};

}  // namespace switchback
