#include "server/tools/lab/lap_timer.h"

#include <algorithm>
#include <utility>

namespace switchback {
namespace {

constexpr double kWindow = 40;  // m each way from the last station
constexpr double kEndRoom = 5;  // m short of an open route's end, where a driver may stop

TimedPosition position_of(const World& world, const VehicleState& vehicle) {
  return {vehicle.body.position.xy(), static_cast<double>(world.tick()) * world.tick_seconds(),
          vehicle.respawns};
}

}  // namespace

LapTimer::LapTimer(const World& world, const VehicleState& vehicle) {
  const Level& level = world.level();
  const TimedPosition position = position_of(world, vehicle);
  if (level.course) {
    track_ = std::make_shared<const Racetrack>(*level.find_route(level.course->route),
                                               level.course->checkpoints);
    counter_.emplace(track_, LapStart::kStanding, position);
  } else if (!level.routes.empty()) {
    track_ = std::make_shared<const Racetrack>(level.routes.front());
    station_ = track_->nearest(position.at, 0, track_->length()).station;
    finish_ = track_->closed() ? station_ + track_->length() : track_->length() - kEndRoom;
  }
}

std::optional<double> LapTimer::update(const World& world, const VehicleState& vehicle) {
  const TimedPosition position = position_of(world, vehicle);
  if (counter_) {
    const std::optional<Lap> lap = counter_->update(position);
    laps_ = counter_->laps();
    return lap ? std::optional(lap->seconds) : std::nullopt;
  }
  if (!track_ || track_->length() <= kEndRoom || (!track_->closed() && laps_ > 0))
    return std::nullopt;
  const double window = std::min(kWindow, track_->length() / 3);
  station_ = track_->nearest(position.at, station_ - window, station_ + window).station;
  if (station_ < finish_) return std::nullopt;
  ++laps_;
  finish_ += track_->length();
  return position.time - std::exchange(lap_began_at_, position.time);
}

}  // namespace switchback
