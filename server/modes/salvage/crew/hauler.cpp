#include "server/modes/salvage/crew/hauler.h"

#include <algorithm>
#include <utility>

#include "common/core/assert.h"
#include "common/gear/arms/tool_geometry.h"
#include "common/level/polyline.h"
#include "server/modes/salvage/crew/claw_inputs.h"
#include "server/modes/salvage/tactics/sight.h"

namespace switchback {
namespace {

// m/s.
constexpr double kHaulingSpeed = 11;
constexpr double kFleeingSpeed = 15;
constexpr double kDockingSpeed = 2.5;
// Meters.
constexpr double kHaulStride = 45;  // along a route, to where it drives
constexpr double kDockingFrom = 14;
constexpr double kHidingRange = 35;
constexpr double kBackOff = 25;
// Seconds.
constexpr double kLongestHiding = 25;
constexpr double kBoldAfterHiding = 20;
constexpr double kLongestLift = 25;
constexpr double kLongestStowing = 10;
constexpr double kOffRouteFor = 20;
constexpr double kBackOffFor = 12;

constexpr double kThreatRangeFactor = 1.25;  // times a patrol's sight

bool is_chased(const TeammateOrders& orders) {
  return std::ranges::count(orders.threats, Alertness::kAware, &Threat::alertness) > 0;
}

}  // namespace

Input Hauler::drive(const VehicleState& own, const TeammateOrders& orders, GoalDriver& driver,
                    std::optional<RadioLine>& radio_line) {
  SB_ASSERT(orders.cargo != nullptr);
  const World& world = map_->world();
  const std::optional<ArmHold>& hold = own.arms[*first_claw(world.params(own.model))].hold;
  const bool is_home = orders.home.depth_at(place_of(own)) > 2 * map_->radius_of(own);
  if (hold && (is_home || hold->load != orders.cargo->id)) {
    const Input input = driver.stand(own);
    return length(own.body.velocity) < 1 ? set_down_input(world, own, input) : input;
  }
  if (std::exchange(carrying_, hold.has_value()) != carrying_) {
    stowing_for_ = 0;
    lifting_for_ = 0;
    if (carrying_) radio_line = RadioLine::kCargoAboard;
  }
  stowing_for_ += is_stowed(world, own) ? kLongestStowing : world.tick_seconds();
  if (stowing_for_ < kLongestStowing) return stow_input(world, own, driver.stand(own));
  const bool was_hiding = !hiding_places_.empty();
  if (lifting_for_ == 0 && should_hide(own, orders)) {
    if (!was_hiding) radio_line = RadioLine::kLyingLow;
    const Vec3& post = hiding_places_.front().post.at;
    const bool in_grass = world.level().grass_depth_at(place_of(own)) > 2 * map_->radius_of(own);
    return in_grass ? driver.stand(own) : driver.go(own, {post.xy(), post.z}, kHaulingSpeed);
  }
  if (!carrying_) return fetch(own, orders, driver);
  return travel(own, orders, driver, {.at = orders.home.center, .within = orders.home.radius / 3});
}

Input Hauler::fetch(const VehicleState& own, const TeammateOrders& orders, GoalDriver& driver) {
  const World& world = map_->world();
  const VehicleState& cargo = *orders.cargo;
  // If the claw gets no hold from here, it comes again from another side.
  if (lifting_for_ > kLongestLift) {
    lifting_for_ += world.tick_seconds();
    if (lifting_for_ > kLongestLift + kBackOffFor) lifting_for_ = 0;
    const Vec2 aside = own.body.frame().to_world(Vec3{-1, 1, 0} * kBackOff).xy();
    return stow_input(world, own,
                      driver.go(own, {.at = aside, .within = kBackOff / 2}, kHaulingSpeed));
  }
  if (can_reach(world, own, cargo, lifting_for_ > 0 ? 0.98 : 0.88)) {
    lifting_for_ += world.tick_seconds();
    const Input input = driver.stand(own);
    return length(own.body.velocity) < 0.5 ? pick_up_input(world, own, cargo, input) : input;
  }
  const double touching = map_->radius_of(own) + map_->radius_of(cargo);
  const bool is_beside = length(place_of(cargo) - place_of(own)) < touching + 1.5;
  lifting_for_ = is_beside ? lifting_for_ + world.tick_seconds() : 0;
  return stow_input(world, own,
                    travel(own, orders, driver,
                           {place_of(cargo), cargo.body.position.z, touching + 1, touching}));
}

Input Hauler::travel(const VehicleState& own, const TeammateOrders& orders, GoalDriver& driver,
                     const Destination& end) {
  const double left = length(end.at - place_of(own));
  const double speed = std::min(is_chased(orders) ? kFleeingSpeed : kHaulingSpeed,
                                kDockingSpeed + std::max(left - kDockingFrom, 0.0) / 3);
  off_route_for_ =
      driver.has_no_path() ? kOffRouteFor : off_route_for_ - map_->world().tick_seconds();
  if (orders.route != nullptr && left > kHaulStride && off_route_for_ <= 0) {
    const Polyline line(orders.route->points);
    const double next = line.project(place_of(own)) + kHaulStride;
    if (next < line.project(end.at))
      return driver.go(own, {.at = line.at(next), .within = kHaulStride / 4}, speed);
  }
  return driver.go(own, end, speed);
}

bool Hauler::should_hide(const VehicleState& own, const TeammateOrders& orders) {
  const World& world = map_->world();
  until_hiding_ -= world.tick_seconds();
  PostQuery query{.selector = PostKind::kHide, .near = place_of(own), .range = kHidingRange};
  for (const Threat& threat : orders.threats) {
    if (length(place_of(*world.find(threat.patrol)) - query.near) <
        kThreatRangeFactor * threat.sight)
      query.threats.push_back(eye_of(world, *world.find(threat.patrol)));
  }
  hidden_for_ = hiding_places_.empty() ? 0 : hidden_for_ + world.tick_seconds();
  if (hidden_for_ > kLongestHiding) until_hiding_ = kBoldAfterHiding;
  if (query.threats.empty() || is_chased(orders) || hidden_for_ > kLongestHiding) {
    hiding_places_.clear();
  } else if (hiding_places_.empty() && until_hiding_ <= 0 &&
             map_->posts_for(own).prepare(query.near, query.range)) {
    hiding_places_ = rank(world, map_->posts_for(own).near(query.near, query.range), query);
    until_hiding_ = 1;
  }
  return !hiding_places_.empty();
}

}  // namespace switchback
