// Fetches a cargo and brings it home, and lies low when a patrol is near.
#pragma once

#include <optional>
#include <span>
#include <vector>

#include "server/modes/salvage/crew/teammate_orders.h"
#include "server/modes/salvage/tactics/goal_driver.h"
#include "server/modes/salvage/tactics/post_query.h"

namespace switchback {

class Hauler {
 public:
  explicit Hauler(TacticalMap& map) : map_(&map) {}

  // Once a tick. The orders have a cargo, and the vehicle has a claw.
  Input drive(const VehicleState& own, const TeammateOrders& orders, GoalDriver& driver,
              std::optional<RadioLine>& radio_line);
  // While it hides, the best first.
  std::span<const RatedPost> posts() const { return hiding_places_; }

 private:
  Input fetch(const VehicleState& own, const TeammateOrders& orders, GoalDriver& driver);
  Input travel(const VehicleState& own, const TeammateOrders& orders, GoalDriver& driver,
               const Destination& end);
  bool should_hide(const VehicleState& own, const TeammateOrders& orders);

  TacticalMap* map_;
  std::vector<RatedPost> hiding_places_;
  bool carrying_ = false;
  // Seconds.
  double stowing_for_ = 0;
  double off_route_for_ = 0;  // since it led where there is no way
  double lifting_for_ = 0;
  double hidden_for_ = 0;
  double until_hiding_ = 0;
};

}  // namespace switchback
