#include "server/modes/vehicle_recall.h"

#include <algorithm>
#include <utility>

namespace switchback {
namespace {

// Meters from the player, beyond the vehicle's radius. What is left of kEnterRange is for height.
constexpr double kStopShort = 3;
constexpr double kNearEnough = 8;
static_assert(kNearEnough < kEnterRange);

// A player who has moved this far is planned for again, though not more often than this.
constexpr double kRedirectDistance = 2;  // m
constexpr double kRedirectSeconds = 1;
// After a failure, a vehicle does not set off unasked until its player is somewhere else.
constexpr double kRetryDistance = 30;

Destination beside(const World& world, const UnseatedPlayer& caller) {
  const double radius = world.spec(world.find(caller.vehicle)->model).radius;
  return {.at = caller.at.xy(),
          .height = caller.at.z,
          .within = radius + kNearEnough,
          .stop_short = radius + kStopShort};
}

}  // namespace

VehicleRecall::VehicleRecall(Authority& authority, const AiDrivers& drivers,
                             const RecallSettings& settings)
    : authority_(authority),
      world_(authority.world()),
      atlas_(drivers.atlas()),
      stray_distance_(settings.stray_distance),
      navigation_(*drivers.navigation()) {}

bool VehicleRecall::has_strayed(const UnseatedPlayer& caller, const Recall& recall) const {
  const Vec2 at = caller.at.xy();
  return stray_distance_ > 0 &&
         length(at - world_.find(caller.vehicle)->body.position.xy()) >
             std::max(stray_distance_, beside(world_, caller).within) &&
         (!recall.failed_at || length(at - *recall.failed_at) > kRetryDistance);
}

void VehicleRecall::end_trip(Recall& recall) {
  if (recall.trip) authority_.park(recall.trip->vehicle);
  recall.trip.reset();
}

void VehicleRecall::give_up(const UnseatedPlayer& caller, Recall& recall, const Reason& reason) {
  if (caller.calling || (recall.trip && recall.trip->called)) {
    authority_.refuse(caller.player, reason.in_context(ErrorCode::kCannotCome));
  }
  end_trip(recall);
}

void VehicleRecall::serve(const UnseatedPlayer& caller, Recall& recall, bool claimed) {
  if (recall.trip && recall.trip->vehicle != caller.vehicle) end_trip(recall);
  if (claimed) return give_up(caller, recall, ErrorCode::kVehicleInContest);
  if (caller.has_riders) return give_up(caller, recall, ErrorCode::kVehicleOccupied);
  if (world_.find(caller.vehicle)->tow.tug != kNoVehicle)
    return give_up(caller, recall, ErrorCode::kVehicleTowed);
  if (!recall.trip) {
    if (!caller.calling && !has_strayed(caller, recall)) return;
    const Driver driver(caller.player, atlas_, {.may_reset = false});
    recall = {
        Trip{caller.vehicle, GoTo(navigation_, driver, beside(world_, caller)), world_.tick()}};
  }
  Trip& trip = *recall.trip;
  trip.called = trip.called || caller.calling;
  const bool moved = length(caller.at.xy() - trip.order.destination().at) > kRedirectDistance;
  const double waited = static_cast<double>(world_.tick() - trip.directed_at);
  if (moved && waited * world_.tick_seconds() >= kRedirectSeconds) {
    trip.order.redirect(beside(world_, caller));
    trip.directed_at = world_.tick();
  }
  authority_.drive(caller.vehicle, trip.order.drive(world_, caller.vehicle));
  // How a trip ended says nothing of where the player has gone since.
  if (moved) return;
  if (trip.order.stage() == GoTo::Stage::kArrived) return end_trip(recall);
  if (trip.order.stage() != GoTo::Stage::kFailed) return;
  recall.failed_at = caller.at.xy();
  give_up(caller, recall, trip.order.failure_reason());
}

void VehicleRecall::list_drivers(std::vector<ActiveDriver>& drivers) const {
  for (const auto& [player, recall] : recalls_) {
    if (recall.trip && recall.trip->order.stage() == GoTo::Stage::kUnderWay) {
      drivers.push_back({recall.trip->vehicle, &recall.trip->order.driver()});
    }
  }
}

void VehicleRecall::update(const Mode& mode) {
  std::vector<UnseatedPlayer> callers = authority_.take_unseated_players();
  for (auto recall = recalls_.begin(); recall != recalls_.end();) {
    if (std::ranges::binary_search(callers, recall->first, {}, &UnseatedPlayer::player)) {
      ++recall;
    } else {
      end_trip(recall->second);
      recall = recalls_.erase(recall);
    }
  }
  if (callers.empty()) return;
  // Whoever comes first gets the tick's budget for planning, so they take turns.
  std::ranges::rotate(callers, callers.begin() + world_.tick() % std::ssize(callers));
  for (const UnseatedPlayer& caller : callers) {
    serve(caller, recalls_[caller.player], mode.is_contestant(caller.vehicle));
  }
}

}  // namespace switchback
