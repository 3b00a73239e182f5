// Goes to a wreck to revive it, and throws a repair pack ahead if it can.
#pragma once

#include <optional>

#include "server/modes/salvage/crew/teammate_orders.h"
#include "server/modes/salvage/tactics/goal_driver.h"

namespace switchback {

inline constexpr double kThrowingSpeed = 18;  // m/s
inline constexpr double kHelpingGap = 5;      // m between a helper and a wreck, at most

// Where a pack leaves a vehicle.
Vec3 throwing_point(const World& world, const VehicleState& thrower);
// The angle above the horizon of an arc that is clear of the level. The high one comes first, since
// it lands more softly.
std::optional<double> clear_throw(const World& world, const Vec3& from, const Vec3& to);

// To throw, the input fires, with its aim measured from the heading and the horizon.
Input rescue(TacticalMap& map, const VehicleState& own, const TeammateOrders& orders,
             GoalDriver& driver);

}  // namespace switchback
