// A lap under way, which is judged and written down as it is driven.
#pragma once

#include <memory>
#include <span>
#include <string>

#include "common/sim/world.h"
#include "server/modes/lap_judge.h"
#include "server/modes/trial_lap.h"

namespace switchback {

class LapAttempt {
 public:
  // The vehicle crossed the start line in the world's last step, and `before` is its state before
  // that. `update` follows, for the same step.
  LapAttempt(std::shared_ptr<const Racetrack> track, const World& world,
             const VehicleState& before);

  // After each step until the judge says that it is over, with the commands of that tick.
  void update(const VehicleState& vehicle, std::span<const Command> commands);
  // Of one that is over with no fault.
  TrialLap finish(const VehicleState& vehicle, std::string driver) &&;

  const LapJudge& judge() const { return judge_; }
  Tick first_tick() const { return lap_.first_tick; }

 private:
  void add_sample(const Vec3& position, const Quat& orientation, double station);

  LapJudge judge_;
  TrialLap lap_;
  Tick ticks_per_sample_;
};

}  // namespace switchback
