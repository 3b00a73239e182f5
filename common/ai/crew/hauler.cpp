#include "common/ai/crew/hauler.h"

#include <algorithm>
#include <utility>

#include "common/ai/crew/lifting.h"
#include "common/ai/tactics/sight.h"
#include "common/level/polyline.h"
#include "common/vehicle/gear/shapes.h"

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

constexpr double kWariness = 1.25;  // times a patrol's sight

bool is_chased(const Briefing& briefing) {
  return std::ranges::count(briefing.threats, Alertness::kAware, &Threat::alertness) > 0;
}

}  // namespace

Input Hauler::drive(const VehicleState& own, const Briefing& briefing, Wheelman& wheelman,
                    std::optional<RadioLine>& says) {
  const World& world = theater_->world();
  const std::optional<Hold>& hold = own.arms[*first_claw(world.params(own.model))].hold;
  const bool is_home = briefing.home.depth_at(place_of(own)) > 2 * theater_->radius_of(own);
  if (hold && (is_home || hold->load != briefing.cargo->id)) {
    const Input input = wheelman.stand(own);
    return length(own.body.velocity) < 1 ? setting_down(world, own, input) : input;
  }
  if (std::exchange(carrying_, hold.has_value()) != carrying_) {
    stowing_for_ = 0;
    lifting_for_ = 0;
    if (carrying_) says = RadioLine::kCargoAboard;
  }
  stowing_for_ += is_stowed(world, own) ? kLongestStowing : world.tick_seconds();
  if (stowing_for_ < kLongestStowing) return stowing(world, own, wheelman.stand(own));
  const bool was_hiding = !hiding_places_.empty();
  if (lifting_for_ == 0 && lies_low(own, briefing)) {
    if (!was_hiding) says = RadioLine::kLyingLow;
    const Vec3& post = hiding_places_.front().post.at;
    const bool in_grass =
        world.level().grass_depth_at(place_of(own)) > 2 * theater_->radius_of(own);
    return in_grass ? wheelman.stand(own) : wheelman.go(own, {post.xy(), post.z}, kHaulingSpeed);
  }
  if (!carrying_) return fetch(own, briefing, wheelman);
  return travel(own, briefing, wheelman,
                {.at = briefing.home.center, .within = briefing.home.radius / 3});
}

Input Hauler::fetch(const VehicleState& own, const Briefing& briefing, Wheelman& wheelman) {
  const World& world = theater_->world();
  const VehicleState& cargo = *briefing.cargo;
  // If the claw gets no hold from here, it comes again from another side.
  if (lifting_for_ > kLongestLift) {
    lifting_for_ += world.tick_seconds();
    if (lifting_for_ > kLongestLift + kBackOffFor) lifting_for_ = 0;
    const Vec2 aside = own.body.frame().to_world(Vec3{-1, 1, 0} * kBackOff).xy();
    return stowing(world, own,
                   wheelman.go(own, {.at = aside, .within = kBackOff / 2}, kHaulingSpeed));
  }
  if (can_reach(world, own, cargo, lifting_for_ > 0 ? 0.98 : 0.88)) {
    lifting_for_ += world.tick_seconds();
    const Input input = wheelman.stand(own);
    return length(own.body.velocity) < 0.5 ? picking_up(world, own, cargo, input) : input;
  }
  const double touching = theater_->radius_of(own) + theater_->radius_of(cargo);
  const bool is_beside = length(place_of(cargo) - place_of(own)) < touching + 1.5;
  lifting_for_ = is_beside ? lifting_for_ + world.tick_seconds() : 0;
  return stowing(world, own,
                 travel(own, briefing, wheelman,
                        {place_of(cargo), cargo.body.position.z, touching + 1, touching}));
}

Input Hauler::travel(const VehicleState& own, const Briefing& briefing, Wheelman& wheelman,
                     const Destination& end) {
  const double left = length(end.at - place_of(own));
  const double speed = std::min(is_chased(briefing) ? kFleeingSpeed : kHaulingSpeed,
                                kDockingSpeed + std::max(left - kDockingFrom, 0.0) / 3);
  off_route_for_ =
      wheelman.is_baffled() ? kOffRouteFor : off_route_for_ - theater_->world().tick_seconds();
  if (briefing.route != nullptr && left > kHaulStride && off_route_for_ <= 0) {
    const Polyline line(briefing.route->points);
    const double next = line.project(place_of(own)) + kHaulStride;
    if (next < line.project(end.at))
      return wheelman.go(own, {.at = line.at(next), .within = kHaulStride / 4}, speed);
  }
  return wheelman.go(own, end, speed);
}

bool Hauler::lies_low(const VehicleState& own, const Briefing& briefing) {
  const World& world = theater_->world();
  until_hiding_ -= world.tick_seconds();
  Wish wish{.selector = PostKind::kHide, .near = place_of(own), .range = kHidingRange};
  for (const Threat& threat : briefing.threats) {
    if (length(place_of(*world.find(threat.patrol)) - wish.near) < kWariness * threat.sight)
      wish.threats.push_back(eye_of(world, *world.find(threat.patrol)));
  }
  hidden_for_ = hiding_places_.empty() ? 0 : hidden_for_ + world.tick_seconds();
  if (hidden_for_ > kLongestHiding) until_hiding_ = kBoldAfterHiding;
  if (wish.threats.empty() || is_chased(briefing) || hidden_for_ > kLongestHiding) {
    hiding_places_.clear();
  } else if (hiding_places_.empty() && until_hiding_ <= 0) {
    hiding_places_ = rank(world, theater_->posts_for(own).near(wish.near, wish.range), wish);
    until_hiding_ = 1;
  }
  return !hiding_places_.empty();
}

}  // namespace switchback
