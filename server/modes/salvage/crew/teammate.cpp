#include "server/modes/salvage/crew/teammate.h"

#include <utility>

#include "common/gear/arms/tool_geometry.h"
#include "server/modes/salvage/crew/claw_inputs.h"
#include "server/modes/salvage/crew/rescue.h"
#include "server/modes/salvage/tactics/sight.h"

namespace switchback {

// Meters from the captain.
constexpr double kRecoveryGap = 4;
constexpr double kUsualGap = 8;

Teammate::Teammate(TacticalMap& map, CrewRole role, std::uint64_t seed)
    : map_(&map),
      role_(role),
      driver_(map, seed),
      follower_(map, role == CrewRole::kRecovery ? kRecoveryGap : kUsualGap),
      hauler_(map) {}

Input Teammate::drive(const VehicleState& own, const TeammateOrders& orders) {
  radio_line_.reset();
  const Activity next = decide(own, orders);
  if (std::exchange(activity_, next) != next && next == Activity::kRescuing)
    radio_line_ = RadioLine::kComingToHelp;
  Input input = act(own, orders);
  if (first_claw(map_->world().params(own.model))) {
    input =
        open_spare_claws_input(map_->world(), own, with_gunner_controls(input, {})).value_or(input);
  }
  return quantized(role_ == CrewRole::kEscort ? return_fire(own, orders, input) : input);
}

Teammate::Activity Teammate::decide(const VehicleState& own, const TeammateOrders& orders) {
  if (own.is_wrecked()) return Activity::kWaiting;
  if (orders.captain != nullptr) follower_.watch(own, orders);
  if (orders.wreck != nullptr) return Activity::kRescuing;
  if (orders.cargo != nullptr && first_claw(map_->world().params(own.model)))
    return Activity::kHauling;
  if (orders.captain == nullptr) return Activity::kWaiting;
  if (role_ != CrewRole::kScout) return Activity::kFollowing;
  if (std::exchange(route_, orders.route) != route_) guide_.reset();
  if (route_ == nullptr) return Activity::kFollowing;
  if (!guide_) guide_.emplace(*route_);
  guide_->watch(place_of(*orders.captain), radio_line_);
  return guide_->is_done() ? Activity::kFollowing : Activity::kLeading;
}

Input Teammate::act(const VehicleState& own, const TeammateOrders& orders) {
  const World& world = map_->world();
  if (activity_ == Activity::kHauling) return hauler_.drive(own, orders, driver_, radio_line_);
  Input input;
  if (activity_ == Activity::kRescuing) input = rescue(*map_, own, orders, driver_);
  if (activity_ == Activity::kLeading) input = guide_->drive(own, driver_, world.tick_seconds());
  if (activity_ == Activity::kFollowing) input = follower_.drive(own, orders, driver_, radio_line_);
  if (activity_ == Activity::kWaiting) input = driver_.stand(own);
  return first_claw(world.params(own.model)) ? stow_input(world, own, input) : input;
}

// At the nearest patrol that is attacking.
Input Teammate::return_fire(const VehicleState& own, const TeammateOrders& orders,
                            Input input) const {
  const VehicleState* target = nullptr;
  const auto gap = [&](const VehicleState* other) {
    return length(place_of(*other) - place_of(own));
  };
  for (const Threat& threat : orders.threats) {
    const VehicleState* patrol = map_->world().find(threat.patrol);
    if (threat.alertness == Alertness::kAware && (target == nullptr || gap(patrol) < gap(target)))
      target = patrol;
  }
  if (target == nullptr || activity_ == Activity::kRescuing) return input;
  return aim_and_fire(map_->world(), own, *target, input);
}

std::span<const RatedPost> Teammate::posts() const {
  if (activity_ == Activity::kFollowing) return follower_.posts();
  return activity_ == Activity::kHauling ? hauler_.posts() : std::span<const RatedPost>();
}

}  // namespace switchback
