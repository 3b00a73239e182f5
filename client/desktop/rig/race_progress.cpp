#include "client/desktop/rig/race_progress.h"

#include <algorithm>
#include <utility>

#include "proto/values/hud.h"

namespace switchback::desktop {

const RaceProgress& RaceTimer::update(const World& world, const VehicleState& vehicle, Tick tick,
                                      const GameValues& values) {
  if (level_ != world.shared_level()) use_level(world.shared_level());
  const TimedPosition now{vehicle.body.position.xy(),
                          static_cast<double>(tick) * world.tick_seconds(), vehicle.respawns};
  const std::optional<RoundStatus> round = values.read<RoundStatus>(kOfWorld);
  const bool respawned = std::exchange(respawns_, vehicle.respawns) != vehicle.respawns;
  const bool changed = std::exchange(vehicle_, vehicle.id) != vehicle.id;
  if (round && tick <= round->start) {
    progress_ = {};
    restart(LapStart::kStanding, now);
  } else if (changed || (respawned && is_on_grid(now.at))) {
    restart(LapStart::kFlying, now);
  }

  progress_.distance += length(vehicle.body.velocity) * world.tick_seconds();
  progress_.race_time = now.time - started_at_;
  progress_.position =
      static_cast<int>(values.read<hud::Row>(of_vehicle(vehicle.id)).value_or(hud::Row()).position);
  if (!counter_) return progress_;
  if (const std::optional<Lap> lap = counter_->update(now)) {
    progress_.last_lap = lap->seconds;
    if (progress_.best_lap == 0 || lap->seconds < progress_.best_lap)
      progress_.best_lap = lap->seconds;
  }
  progress_.laps = counter_->laps();
  const bool begun = standing_start_ || counter_->lap_began_at() > started_at_;
  const bool finished = !track_->closed() && progress_.laps > 0;
  progress_.current_lap = begun && !finished ? now.time - counter_->lap_began_at() : 0;
  return progress_;
}

void RaceTimer::use_level(std::shared_ptr<const Level> level) {
  *this = {};
  level_ = std::move(level);
  const Route* route = level_->course ? level_->find_route(level_->course->route) : nullptr;
  if (route == nullptr) return;
  track_ = std::make_shared<const Racetrack>(*route, level_->course->checkpoints);
  if (track_->gates().size() < 2) track_.reset();
}

void RaceTimer::restart(LapStart start, const TimedPosition& now) {
  if (track_) counter_.emplace(track_, start, now);
  standing_start_ = start == LapStart::kStanding;
  started_at_ = now.time;
  progress_.distance = 0;
}

bool RaceTimer::is_on_grid(Vec2 at) const {
  constexpr double kGridPlaceRadius = 2;  // m
  return track_ && std::ranges::any_of(level_->course->grid, [&](const SpawnPoint& place) {
           return length(place.at.xy() - at) < kGridPlaceRadius;
         });
}

}  // namespace switchback::desktop
