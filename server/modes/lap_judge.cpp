#include "server/modes/lap_judge.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "common/core/assert.h"

namespace switchback {
namespace {

// In meters. With its center this far past the road's edge, a car has all wheels beyond a curb.
constexpr double kOffRoadMargin = 2;
constexpr double kMaxSaving = 3;

// A server decides these two, but they follow from the driving.
bool is_own_doing(const Change& change) {
  return std::holds_alternative<AddDamage>(change) || std::holds_alternative<Shot>(change);
}

}  // namespace

std::vector<Change> changes_to(VehicleId vehicle, std::span<const Command> commands) {
  const auto names_it = [&](const auto& change) {
    if constexpr (requires { change.vehicle; }) return change.vehicle == vehicle;
    return false;
  };
  std::vector<Change> changes;
  for (const Command& command : commands) {
    if (std::visit(names_it, command.change)) changes.push_back(command.change);
  }
  return changes;
}

LapJudge::LapJudge(std::shared_ptr<const Racetrack> track, const VehicleState& vehicle,
                   int tick_rate)
    : track_(std::move(track)),
      counter_(track_, LapStart::kFlying, {vehicle.body.position.xy(), 0, vehicle.respawns}),
      tick_rate_(tick_rate),
      model_(vehicle.model),
      at_(vehicle.body.position.xy()) {}

void LapJudge::update(const VehicleState& vehicle, std::span<const Change> changes) {
  SB_ASSERT(!is_over());
  ++ticks_;
  const Vec2 from = std::exchange(at_, vehicle.body.position.xy());
  const double before = station();
  const std::optional<Lap> lap = counter_.update({at_, time(), vehicle.respawns});
  if (!lap) lead_ = counter_.lap_began_at();
  const double advanced = station() - before;

  if (!vehicle.intangible || vehicle.model != model_ || vehicle.tow.tug != kNoVehicle ||
      !std::ranges::all_of(changes, is_own_doing)) {
    fault_ = LapFault::kInterference;
  } else if (counter_.missed_checkpoint()) {
    fault_ = LapFault::kMissedCheckpoint;
  } else if (cuts(at_, length(at_ - from), advanced)) {
    fault_ = LapFault::kCut;
  } else if (seconds() > kMaxLapSeconds) {
    fault_ = LapFault::kTooLong;
  }
  if (fault_ != LapFault::kNone) return;

  while (splits_.size() + 1 < kSectors) {
    const double end =
        track_->gates().back().station * static_cast<double>(splits_.size() + 1) / kSectors;
    if (station() < end) break;
    splits_.push_back(std::llround(1000 * (seconds() - (station() - end) / advanced / tick_rate_)));
  }
  if (lap) splits_.push_back(std::llround(1000 * lap->seconds));
}

// Running wide makes the way longer, so it is no fault. The station may leap to another part of the
// course only once the vehicle is on it, so the tick that ends a stretch off the road counts too.
bool LapJudge::cuts(Vec2 at, double moved, double advanced) {
  const TrackPoint point = track_->point_at(station());
  const bool is_off = length(at - point.at) > point.width / 2 + kOffRoadMargin;
  const bool was_off = std::exchange(is_off_, is_off);
  saved_ = is_off || was_off ? std::max(saved_ + advanced - moved, 0.0) : 0;
  return saved_ > kMaxSaving;
}

}  // namespace switchback
