#include "common/ai/crew/teammate.h"

#include <utility>

#include "common/ai/crew/lifting.h"
#include "common/ai/crew/rescuing.h"
#include "common/ai/tactics/sight.h"
#include "common/vehicle/gear/shapes.h"

namespace switchback {
namespace {

// Meters from the captain.
constexpr double kRecoveryGap = 4;
constexpr double kUsualGap = 8;

}  // namespace

Teammate::Teammate(Theater& theater, CrewRole role, std::uint64_t seed)
    : theater_(&theater),
      role_(role),
      wheelman_(theater, seed),
      follower_(theater, role == CrewRole::kRecovery ? kRecoveryGap : kUsualGap),
      hauler_(theater) {}

Input Teammate::drive(const VehicleState& own, const Briefing& briefing) {
  says_.reset();
  const Doing next = decide(own, briefing);
  if (std::exchange(doing_, next) != next && next == Doing::kRescuing)
    says_ = RadioLine::kComingToHelp;
  Input input = act(own, briefing);
  if (first_claw(theater_->world().params(own.model))) {
    input = opening_spare_claws(theater_->world(), own, with_aim(input, {})).value_or(input);
  }
  return quantized(role_ == CrewRole::kEscort ? returning_fire(own, briefing, input) : input);
}

Teammate::Doing Teammate::decide(const VehicleState& own, const Briefing& briefing) {
  if (own.is_wrecked()) return Doing::kWaiting;
  if (briefing.captain != nullptr) follower_.watch(own, briefing);
  if (briefing.wreck != nullptr) return Doing::kRescuing;
  if (briefing.cargo != nullptr && first_claw(theater_->world().params(own.model)))
    return Doing::kHauling;
  if (briefing.captain == nullptr) return Doing::kWaiting;
  if (role_ != CrewRole::kScout) return Doing::kFollowing;
  if (std::exchange(route_, briefing.route) != route_) leader_.reset();
  if (route_ == nullptr) return Doing::kFollowing;
  if (!leader_) leader_.emplace(*route_);
  leader_->watch(place_of(*briefing.captain), says_);
  return leader_->is_done() ? Doing::kFollowing : Doing::kLeading;
}

Input Teammate::act(const VehicleState& own, const Briefing& briefing) {
  const World& world = theater_->world();
  if (doing_ == Doing::kHauling) return hauler_.drive(own, briefing, wheelman_, says_);
  Input input;
  if (doing_ == Doing::kRescuing) input = rescue(*theater_, own, briefing, wheelman_);
  if (doing_ == Doing::kLeading) input = leader_->drive(own, wheelman_, world.tick_seconds());
  if (doing_ == Doing::kFollowing) input = follower_.drive(own, briefing, wheelman_, says_);
  if (doing_ == Doing::kWaiting) input = wheelman_.stand(own);
  return first_claw(world.params(own.model)) ? stowing(world, own, input) : input;
}

// At the nearest patrol that is attacking.
Input Teammate::returning_fire(const VehicleState& own, const Briefing& briefing,
                               Input input) const {
  const VehicleState* target = nullptr;
  const auto gap = [&](const VehicleState* other) {
    return length(place_of(*other) - place_of(own));
  };
  for (const Threat& threat : briefing.threats) {
    const VehicleState* patrol = theater_->world().find(threat.patrol);
    if (threat.alertness == Alertness::kAware && (target == nullptr || gap(patrol) < gap(target)))
      target = patrol;
  }
  if (target == nullptr || doing_ == Doing::kRescuing) return input;
  return firing_at(theater_->world(), own, *target, input);
}

std::span<const RatedPost> Teammate::posts() const {
  if (doing_ == Doing::kFollowing) return follower_.posts();
  return doing_ == Doing::kHauling ? hauler_.posts() : std::span<const RatedPost>();
}

}  // namespace switchback
