#include "server/modes/vehicle_recall.h"

#include <algorithm>
#include <map>
#include <utility>
#include <vector>

#include "common/ai/navigation/go_to_order.h"
#include "server/authority/authority.h"
#include "server/modes/driver_debug_draw.h"
#include "server/modes/mode.h"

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

struct RecallTrip {
  VehicleId vehicle = kNoVehicle;
  GoToOrder order;
  Tick directed_at = 0;
  bool called = false;
};

// What is kept about a player for as long as it is out of its vehicle.
struct RecallState {
  std::optional<RecallTrip> trip;
  std::optional<Vec2> failed_at;
};

}  // namespace

struct VehicleRecall::Parts {
  Authority& authority;
  const World& world;
  std::shared_ptr<const DrivingMap> driving_map;
  double stray_distance;
  Navigation navigation;
  std::map<std::uint32_t, RecallState> recalls;

  Destination beside(const UnseatedPlayer& caller) const {
    const double radius = world.spec(world.find(caller.vehicle)->model).radius;
    return {.at = caller.at.xy(),
            .height = caller.at.z,
            .within = radius + kNearEnough,
            .stop_short = radius + kStopShort};
  }

  std::optional<ErrorCode> obstacle(const UnseatedPlayer& caller, bool claimed) const {
    if (claimed) return ErrorCode::kVehicleInContest;
    if (caller.has_riders) return ErrorCode::kVehicleOccupied;
    if (world.find(caller.vehicle)->tow.tug != kNoVehicle) return ErrorCode::kVehicleTowed;
    return std::nullopt;
  }

  bool has_strayed(const UnseatedPlayer& caller, const RecallState& recall) const {
    const Vec2 at = caller.at.xy();
    return stray_distance > 0 &&
           length(at - world.find(caller.vehicle)->body.position.xy()) >
               std::max(stray_distance, beside(caller).within) &&
           (!recall.failed_at || length(at - *recall.failed_at) > kRetryDistance);
  }

  void end_trip(RecallState& recall) {
    if (recall.trip) authority.park(recall.trip->vehicle);
    recall.trip.reset();
  }

  void give_up(const UnseatedPlayer& caller, RecallState& recall, const Reason& reason) {
    if (caller.calling || (recall.trip && recall.trip->called)) {
      authority.refuse(caller.player, reason.in_context(ErrorCode::kCannotCome));
    }
    end_trip(recall);
  }

  void serve(const UnseatedPlayer& caller, RecallState& recall, bool claimed) {
    if (recall.trip && recall.trip->vehicle != caller.vehicle) end_trip(recall);
    if (const auto code = obstacle(caller, claimed)) return give_up(caller, recall, *code);
    if (!recall.trip) {
      if (!caller.calling && !has_strayed(caller, recall)) return;
      const Driver driver(caller.player, driving_map, {.may_reset = false});
      recall = {
          RecallTrip{caller.vehicle, GoToOrder(navigation, driver, beside(caller)), world.tick()}};
    }
    RecallTrip& trip = *recall.trip;
    trip.called = trip.called || caller.calling;
    const bool moved = length(caller.at.xy() - trip.order.destination().at) > kRedirectDistance;
    const double waited = static_cast<double>(world.tick() - trip.directed_at);
    if (moved && waited * world.tick_seconds() >= kRedirectSeconds) {
      trip.order.redirect(beside(caller));
      trip.directed_at = world.tick();
    }
    authority.drive(caller.vehicle, trip.order.drive(world, caller.vehicle));
    // How a trip ended says nothing of where the player has gone since.
    if (moved) return;
    if (trip.order.status() == GoToOrder::Status::kArrived) return end_trip(recall);
    if (trip.order.status() != GoToOrder::Status::kFailed) return;
    recall.failed_at = caller.at.xy();
    give_up(caller, recall, trip.order.failure_reason());
  }
};

VehicleRecall::VehicleRecall(Authority& authority, std::shared_ptr<const DrivingMap> driving_map,
                             const RecallSettings& settings)
    : parts_(new Parts{authority, authority.world(), std::move(driving_map),
                       settings.stray_distance,
                       Navigation(authority.world().level(), settings.cache_folder)}) {}

VehicleRecall::~VehicleRecall() = default;

void VehicleRecall::list(std::vector<ActiveDriver>& drivers) const {
  for (const auto& [player, recall] : parts_->recalls) {
    if (recall.trip && recall.trip->order.status() == GoToOrder::Status::kUnderWay) {
      drivers.push_back({recall.trip->vehicle, &recall.trip->order.driver()});
    }
  }
}

void VehicleRecall::update(const Mode& mode) {
  std::vector<UnseatedPlayer> callers = parts_->authority.take_unseated_players();
  for (auto recall = parts_->recalls.begin(); recall != parts_->recalls.end();) {
    if (std::ranges::binary_search(callers, recall->first, {}, &UnseatedPlayer::player)) {
      ++recall;
    } else {
      parts_->end_trip(recall->second);
      recall = parts_->recalls.erase(recall);
    }
  }
  if (callers.empty()) return;
  // Whoever comes first gets the tick's budget for planning, so they take turns.
  std::ranges::rotate(callers, callers.begin() + parts_->world.tick() % std::ssize(callers));
  for (const UnseatedPlayer& caller : callers) {
    parts_->serve(caller, parts_->recalls[caller.player], mode.claims(caller.vehicle));
  }
}

}  // namespace switchback
