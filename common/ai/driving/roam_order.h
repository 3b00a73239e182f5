// The order to roam: cruising, swerving or ramming, along a road or over open ground.
#pragma once

#include <cstdint>
#include <optional>

#include "common/ai/driving/flight_control.h"
#include "common/ai/driving/line_follower.h"
#include "common/ai/driving/ram_planner.h"
#include "common/ai/driving/wander_planner.h"

namespace switchback {

class RoamOrder {
 public:
  RoamOrder(RoamBehavior behavior, std::uint64_t seed);

  bool rams() const { return behavior_ == RoamBehavior::kRam; }
  // Whether its last aim was at another vehicle.
  bool attacking() const { return attacking_; }
  // Null when it follows no road.
  const LineFollower* road() const { return road_ ? &*road_ : nullptr; }
  SteeringTarget aim(const Situation& now);
  Input fly(const Situation& now) { return flight_.fly(now, cruising_speed_); }
  // Adds what the behavior and the water call for.
  Input adjust(const Situation& now, Input input);

 private:
  void join_road(const Situation& now);
  void add_abrupt_inputs(const Situation& now, Input& input);
  Input avoid_shore(const Situation& now, const Input& input);

  RoamBehavior behavior_;
  Random random_;
  double cruising_speed_;
  bool attacking_ = false;
  bool has_seen_level_ = false;
  std::optional<LineFollower> road_;
  double lane_ = 0;  // meters left of the middle
  WanderPlanner wander_;
  RamPlanner rammer_;
  FlightWander flight_;

  Input abrupt_input_;
  double abrupt_time_left_ = 0;
  double calm_time_left_ = 2;
  float rudder_ = 0;  // held over to one side until it is clear of the shore; 0 when it is
  bool astern_ = false;
};

}  // namespace switchback
