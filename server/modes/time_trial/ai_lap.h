// The time that an AI driver sets for one model, from which the medals follow. It drives in a world
// of its own, a few steps in each of the server's ticks.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>

#include "common/ai/driver.h"
#include "common/level/lap_counter.h"

namespace switchback {

class AiLap {
 public:
  AiLap(const World& world, std::shared_ptr<const Racetrack> track,
        const std::shared_ptr<const Atlas>& atlas, ModelId model);

  void advance(int steps);
  bool is_over() const { return is_over_; }
  // Once it is over: its best lap, or nothing if it could not get round.
  std::optional<std::int64_t> milliseconds() const { return best_; }

 private:
  void step();
  TimedPosition position() const;

  World world_;
  std::shared_ptr<const Racetrack> track_;
  Driver driver_;
  LapCounter counter_;
  std::optional<std::int64_t> best_;
  bool is_over_ = false;
};

}  // namespace switchback
