#include "server/modes/salvage/tactics/goal_driver.h"

#include <algorithm>
#include <utility>

namespace switchback {

constexpr double kWorthReplanning = 3;  // m that a destination has moved
constexpr double kSlowestPace = 2;      // m/s; any slower, and a driver takes itself to be stuck
constexpr double kFastestPace = 25;
// Seconds. A new order would start a driver's attempts to get free all over again.
constexpr double kReplanEvery = 1;
constexpr double kRetryEvery = 3;
constexpr double kLeaveStuckFor = 22;
constexpr double kResetAfter = 8;

GoalDriver::GoalDriver(TacticalMap& map, std::uint64_t seed)
    : map_(&map), order_(map.navigation(), Driver(seed, map.atlas()), {}) {
  order_.halt();
}

Input GoalDriver::go(const VehicleState& own, Destination to, double speed) {
  const bool is_there = length(to.at - place_of(own)) <= to.within;
  if (is_there && order_.stage() != GoTo::Stage::kUnderWay) return stand(own);
  if (std::exchange(standing_, false) || should_redirect(own, to)) {
    to.top_speed = kFastestPace;
    order_.redirect(to);
    since_directed_ = 0;
  }
  order_.driver().limit_speed(std::max(speed, kSlowestPace));
  return drive(own);
}

Input GoalDriver::stand(const VehicleState& own) {
  if (!std::exchange(standing_, true)) order_.halt();
  return drive(own);
}

bool GoalDriver::should_redirect(const VehicleState& own, const Destination& to) const {
  const double moved = length(to.at - order_.destination().at);
  if (order_.stage() == GoTo::Stage::kUnderWay) {
    const bool is_stalled = length(own.body.velocity) < 1;
    return moved > kWorthReplanning &&
           since_directed_ > (is_stalled ? kLeaveStuckFor : kReplanEvery);
  }
  if (moved <= kWorthReplanning && order_.stage() == GoTo::Stage::kPlanning) return false;
  const bool sets_off = order_.stage() == GoTo::Stage::kArrived && moved > kWorthReplanning;
  return since_directed_ > (sets_off ? kReplanEvery : kRetryEvery);
}

// A driver that stands, or has no way, does nothing about being overturned or off the mesh.
Input GoalDriver::drive(const VehicleState& own) {
  const World& world = map_->world();
  since_directed_ += world.tick_seconds();
  const bool is_overturned = rotate(own.body.orientation, kUp).z < 0.55;
  const bool is_off_mesh = !standing_ && order_.stage() != GoTo::Stage::kUnderWay &&
                           !map_->posts_for(own).mesh().nearest_point(map_->ground_under(own), 2);
  const bool is_helpless = !own.is_wrecked() && (is_overturned || is_off_mesh);
  helpless_for_ = is_helpless ? helpless_for_ + world.tick_seconds() : 0;
  if (helpless_for_ > kResetAfter) {
    order_.driver().ask_for_reset();
    helpless_for_ = 0;
  }
  return order_.drive(world, own.id);
}

}  // namespace switchback
