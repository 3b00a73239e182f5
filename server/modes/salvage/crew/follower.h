// Keeps a teammate with its captain: fanned out in the open, in file on a climb, and in cover when
// the captain is.
#pragma once

#include <deque>
#include <optional>
#include <span>
#include <vector>

#include "server/modes/salvage/crew/stance.h"
#include "server/modes/salvage/crew/teammate_orders.h"
#include "server/modes/salvage/tactics/goal_driver.h"
#include "server/modes/salvage/tactics/post_query.h"

namespace switchback {

class Follower {
 public:
  // `gap` is the room that it leaves its captain, in meters.
  Follower(TacticalMap& tactical_map, double gap) : tactical_map_(&tactical_map), gap_(gap) {}

  // Both are for each tick, but a teammate may watch without driving.
  void watch(const VehicleState& own, const TeammateOrders& orders);
  Input drive(const VehicleState& own, const TeammateOrders& orders, GoalDriver& goal_driver,
              std::optional<RadioLine>& says);

  Stance stance() const { return watch_.stance(); }
  // The best first, which is the one that it has taken.
  std::span<const RatedPost> posts() const { return posts_; }

 private:
  double cover_depth(PostMap& map, Vec2 at) const;
  Vec2 back_along_trail(double meters) const;
  bool make_room(const VehicleState& own, const VehicleState* player);
  void choose(const VehicleState& own, const TeammateOrders& orders);

  TacticalMap* tactical_map_;
  double gap_;
  VehicleId captain_ = kNoVehicle;
  StanceTracker watch_;
  std::deque<Vec2> trail_;  // of the captain, the newest first
  std::vector<RatedPost> posts_;
  Vec3 goal_;
  Area vacated_;
  Vec2 way_out_;  // of there, away from the player
  // Seconds.
  double vacated_for_ = 0;
  double until_choice_ = 0;
};

}  // namespace switchback
