// Finds a way over open ground, clear of steep slopes, walls, deep water and the level's edge. For
// a vehicle afloat, it finds one over deep water.
#pragma once

#include <cstdint>
#include <optional>

#include "common/ai/driving/situation.h"
#include "common/core/random.h"

namespace switchback {

// How many meters, up to `range`, the vehicle could drive in a straight line.
double clear_distance(const Situation& now, Vec2 direction, double range);

class WanderPlanner {
 public:
  explicit WanderPlanner(std::uint64_t seed) : random_(seed) {}

  // Left alone, it picks goals of its own.
  void head_for(Vec2 goal);
  SteeringTarget aim(const Situation& now);

 private:
  void pick_goal(const Situation& now);
  void choose_heading(const Situation& now);

  Random random_;
  std::optional<Vec2> home_;
  Vec2 goal_;
  double goal_time_left_ = 0;
  double replan_in_ = 0;
  Vec2 direction_;
  double safe_speed_ = 0;
};

}  // namespace switchback
