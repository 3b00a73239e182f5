// An AI member of a crew. In each tick it picks one behavior, by its role and its orders.
#pragma once

#include <cstdint>
#include <optional>
#include <span>

#include "server/modes/salvage/crew/follower.h"
#include "server/modes/salvage/crew/hauler.h"
#include "server/modes/salvage/crew/route_guide.h"

namespace switchback {

enum class CrewRole : std::uint8_t { kHauler, kRecovery, kScout, kEscort };

class Teammate {
 public:
  // The tactical map outlives it.
  Teammate(TacticalMap& map, CrewRole role, std::uint64_t seed);

  // Once a tick.
  Input drive(const VehicleState& own, const TeammateOrders& orders);

  CrewRole role() const { return role_; }
  // These tell of the last tick.
  std::optional<RadioLine> radio_line() const { return radio_line_; }
  std::span<const RatedPost> posts() const;
  const Follower& follower() const { return follower_; }
  const std::optional<RouteGuide>& guide() const { return guide_; }
  const Driver& driver() const { return driver_.driver(); }

 private:
  enum class Activity : std::uint8_t { kWaiting, kRescuing, kHauling, kLeading, kFollowing };

  Activity decide(const VehicleState& own, const TeammateOrders& orders);
  Input act(const VehicleState& own, const TeammateOrders& orders);
  Input return_fire(const VehicleState& own, const TeammateOrders& orders, Input input) const;

  TacticalMap* map_;
  CrewRole role_;
  GoalDriver driver_;
  Follower follower_;
  Hauler hauler_;
  std::optional<RouteGuide> guide_;
  const LeadRoute* route_ = nullptr;  // the guide's
  Activity activity_ = Activity::kWaiting;
  std::optional<RadioLine> radio_line_;
};

}  // namespace switchback
