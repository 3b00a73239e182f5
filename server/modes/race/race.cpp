#include "server/modes/race/race.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <tuple>
#include <utility>

#include "common/core/assert.h"

namespace switchback {
namespace {

// Stragglers have half the winner's time again, within these seconds.
constexpr double kMinGrace = 30;
constexpr double kMaxGrace = 600;
constexpr double kStallLimit = 180;     // s in which nobody gets any farther
constexpr double kMinGain = 1;          // m
constexpr double kStragglerLimit = 20;  // s in which a player makes no headway
constexpr double kStandingSpeed = 1;    // m/s

TimedPosition timed_position(const VehicleState& vehicle, double time) {
  return {vehicle.body.position.xy(), time, vehicle.respawns};
}

std::uint32_t milliseconds(double seconds) {
  constexpr double kMax = std::numeric_limits<std::uint32_t>::max();
  return static_cast<std::uint32_t>(std::clamp(std::round(seconds * 1000), 0.0, kMax));
}

RacerState state_of(const Racer& racer) {
  if (racer.finished_at) return RacerState::kFinished;
  if (racer.counter.missed_checkpoint()) return RacerState::kMissedCheckpoint;
  return racer.counter.wrong_way() ? RacerState::kWrongWay : RacerState::kRacing;
}

}  // namespace

double Racer::return_station() const {
  return counter.passes() == 0 && farthest < 0 ? grid_station : counter.passed_station();
}

void Race::enter(const Entrant& entrant, const VehicleState& vehicle, double time) {
  SB_ASSERT(find(entrant.vehicle) == nullptr);
  const LapCounter counter(track_, LapStart::kStanding, timed_position(vehicle, 0));
  racers_.push_back({entrant, counter, counter.progress(), counter.progress()});
  Racer& racer = racers_.back();
  racer.lap_model = vehicle.model;
  racer.gain_from = counter.progress();
  racer.gained_at = racer.moved_at = racer.right_way_at = std::max(time, 0.0);
}

void Race::retire(VehicleId vehicle) {
  std::erase_if(racers_, [&](const Racer& racer) { return racer.vehicle == vehicle; });
}

bool Race::advance(Racer& racer, const VehicleState& vehicle, double time) {
  const bool moves = length(vehicle.body.velocity) > kStandingSpeed;
  if (moves) racer.moved_at = time;
  if (racer.finished_at) return false;
  LapCounter& counter = racer.counter;
  const std::size_t passes = counter.passes();
  const std::optional<Lap> lap = counter.update(timed_position(vehicle, time));
  if (counter.progress() > racer.farthest + kMinGain) {
    racer.farthest = counter.progress();
    last_gain_ = time;
  }
  racer.gain_from = std::min(racer.gain_from, counter.progress());
  // Progress stands still on the way back to a missed checkpoint.
  if (counter.progress() > racer.gain_from + kMinGain || (moves && counter.missed_checkpoint())) {
    racer.gain_from = counter.progress();
    racer.gained_at = time;
  }
  if (!counter.wrong_way()) racer.right_way_at = time;
  if (counter.passes() > passes) {
    if (counter.passes() > first_passes_.size()) {
      first_passes_.resize(counter.passes(), counter.passed_at());
    }
    double& first = first_passes_[counter.passes() - 1];
    first = std::min(first, counter.passed_at());
    racer.gap = counter.passed_at() - first;
  }
  // It is at least as far behind as it is late for its next checkpoint. Whole seconds of that
  // change the standings seldom.
  if (counter.passes() < first_passes_.size())
    racer.gap = std::max(racer.gap, std::floor(time - first_passes_[counter.passes()]));
  if (racer.lap_model != vehicle.model) racer.lap_model.reset();
  if (!lap) return false;
  racer.last_lap_model = std::exchange(racer.lap_model, vehicle.model);
  racer.last_lap = lap;
  racer.best_lap = std::min(racer.best_lap.value_or(lap->seconds), lap->seconds);
  if (counter.laps() >= laps_) {
    racer.finished_at = lap->ended_at;
    won_at_ = std::min(won_at_.value_or(lap->ended_at), lap->ended_at);
  }
  return true;
}

void Race::rank() {
  std::ranges::stable_sort(racers_, {}, [](const Racer& racer) {
    return std::tuple(!racer.finished_at, racer.finished_at.value_or(0),
                      -static_cast<double>(racer.counter.passes()), -racer.counter.progress());
  });
}

const Racer* Race::find(VehicleId vehicle) const {
  const auto found = std::ranges::find(racers_, vehicle, &Racer::vehicle);
  return found != racers_.end() ? &*found : nullptr;
}

bool Race::has_player() const {
  return std::ranges::any_of(racers_, [](const Racer& racer) { return racer.player != 0; });
}

double Race::time_limit() const {
  if (!won_at_) return last_gain_ + kStallLimit;
  return *won_at_ + std::clamp(*won_at_ / 2, kMinGrace, kMaxGrace);
}

bool Race::is_over(double time) const {
  const auto is_done = [&](const Racer& racer) {
    return racer.finished_at || (won_at_ && racer.player != 0 &&
                                 time > std::max(racer.gained_at, *won_at_) + kStragglerLimit);
  };
  return time >= time_limit() || std::ranges::all_of(racers_, is_done);
}

std::vector<Standing> Race::standings() const {
  std::vector<Standing> lines;
  lines.reserve(racers_.size());
  for (const Racer& racer : racers_) {
    const Lap last = racer.last_lap.value_or(Lap());
    // At the finish it is the difference of the times as they are shown.
    const std::uint32_t gap_ms =
        racer.finished_at ? milliseconds(*racer.finished_at) - milliseconds(won_at_.value_or(0))
                          : milliseconds(racer.gap);
    lines.push_back({racer.vehicle,
                     racer.player,
                     racer.name,
                     {static_cast<std::uint16_t>(lines.size() + 1), state_of(racer),
                      static_cast<std::uint16_t>(racer.counter.next_checkpoint()), gap_ms},
                     {static_cast<std::uint16_t>(racer.counter.laps()), milliseconds(last.ended_at),
                      milliseconds(last.seconds), milliseconds(racer.best_lap.value_or(0))}});
  }
  return lines;
}

std::vector<RacerResult> Race::results() const {
  std::vector<RacerResult> lines;
  lines.reserve(racers_.size());
  for (const Racer& racer : racers_) {
    lines.push_back({lines.size() + 1, racer.name, racer.player == 0, racer.vehicle,
                     racer.counter.laps(), racer.finished_at, racer.best_lap, racer.resets});
  }
  return lines;
}

}  // namespace switchback
