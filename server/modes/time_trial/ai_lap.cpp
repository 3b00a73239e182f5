#include "server/modes/time_trial/ai_lap.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <utility>

#include "common/ai/atlas.h"
#include "server/modes/lap_judge.h"
#include "server/modes/time_trial/start_place.h"

namespace switchback {
namespace {

constexpr VehicleId kAiLapVehicle{1};
constexpr std::uint64_t kAiLapSeed = 1;     // so that every server has the same medals
constexpr double kMaxCheckpointTime = 120;  // s from one to the next

World world_for_ai_lap(const World& world, const Racetrack& track, ModelId model) {
  World own = world.empty_copy();
  own.apply(Spawn{kAiLapVehicle, model, trial_start(world, track, model)});
  return own;
}

}  // namespace

AiLap::AiLap(const World& world, std::shared_ptr<const Racetrack> track,
             const std::shared_ptr<const Atlas>& atlas, ModelId model)
    : world_(world_for_ai_lap(world, *track, model)),
      track_(std::move(track)),
      driver_(kAiLapSeed, atlas),
      counter_(track_, LapStart::kFlying, position()) {
  driver_.race(atlas->race_line());
}

void AiLap::advance(int steps) {
  for (int i = 0; i < steps && !is_over_; ++i) step();
}

void AiLap::step() {
  world_.set_input(kAiLapVehicle, driver_.drive(world_, kAiLapVehicle));
  world_.step();
  const TimedPosition now = position();
  if (const std::optional<Lap> lap = counter_.update(now)) {
    best_ = std::min<std::int64_t>(best_.value_or(std::numeric_limits<std::int64_t>::max()),
                                   std::llround(1000 * lap->seconds));
  }
  is_over_ = counter_.laps() == (track_->closed() ? 2 : 1) ||
             now.time > counter_.passed_at() + kMaxCheckpointTime ||
             now.time > counter_.lap_began_at() + kMaxLapSeconds;
  // As in a race, it goes on from its last checkpoint.
  const bool is_lost = std::ranges::any_of(world_.events(), [](const Event& event) {
    return event.type == EventType::kResetRequested || event.type == EventType::kLeftLevel;
  });
  if (!is_lost && !counter_.missed_checkpoint()) return;
  const TrackPoint point = track_->point_at(counter_.passed_station());
  world_.apply(Respawn{kAiLapVehicle, {point.beside(0), point.heading()}});
}

TimedPosition AiLap::position() const {
  const VehicleState& vehicle = *world_.find(kAiLapVehicle);
  return {vehicle.body.position.xy(), static_cast<double>(world_.tick()) * world_.tick_seconds(),
          vehicle.respawns};
}

}  // namespace switchback
