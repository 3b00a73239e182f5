// The phases of a race, and what is said of them.
#include "server/modes/race/race_mode.h"

#include <algorithm>
#include <cmath>

#include "common/ai/atlas.h"
#include "common/core/log.h"
#include "common/vehicle/vehicle_params.h"
#include "server/authority/authority.h"
#include "server/modes/chauffeurs.h"
#include "server/modes/opponents.h"
#include "server/modes/race/placing.h"

namespace switchback {
namespace {

constexpr double kPublicationInterval = 0.1;  // s

std::shared_ptr<const Racetrack> track_of(const Level& level) {
  if (!level.race) throw InputError(fmt::format("the level \"{}\" has no [race]", level.name));
  return std::make_shared<const Racetrack>(*level.find_route(level.race->route),
                                           level.race->checkpoints);
}

std::string describe(const RacerResult& racer) {
  const std::string outcome = racer.time ? fmt::format("{:.3f} s", *racer.time)
                                         : fmt::format("unfinished after {} laps", racer.laps);
  return racer.best_lap ? fmt::format("{}, best lap {:.3f} s", outcome, *racer.best_lap) : outcome;
}

}  // namespace

RaceMode::RaceMode(const Venue& venue, const RaceSettings& settings)
    : venue_(venue),
      world_(venue.authority.world()),
      settings_(settings),
      track_(track_of(world_.level())),
      status_{
          .phase = RacePhase::kWaiting,
          .laps = static_cast<std::uint16_t>(settings.laps.value_or(world_.level().race->laps))},
      race_(track_, status_.laps),
      feed_(venue.authority) {
  if (!track_->closed()) {
    if (settings.laps > 1) throw InputError("--laps: the course is not closed, so it has one lap");
    status_.laps = 1;
  }
  const std::vector<ModelId> models = venue.authority.listed_models();
  if (std::ranges::none_of(models, [&](ModelId model) { return admits(model); })) {
    throw InputError("none of the vehicles on offer can race from this level's grid");
  }
  if (const auto stray = track_->stray_checkpoint()) {
    log::warning("the route does not pass forward through race.checkpoint[{}], so AI cannot finish",
                 *stray);
  }
}

void RaceMode::update() {
  feed_.greet_arrivals();
  count_laps();
  retire_leavers();
  return_strays();
  clear_the_finish();
  admit_newcomers();
  clear_the_track();
  move_on();
  publish();
}

void RaceMode::end() {
  venue_.record.player_laps.clear();
  close_race();
  status_ = {};
  feed_.publish(status_, {});
}

void RaceMode::instruct(Driver& driver, const Opponent& opponent) {
  driver.race(venue_.chauffeurs.atlas()->race_line(), opponent.pace);
}

bool RaceMode::admits(ModelId model) const { return !objection_to_racing(world_, model); }

std::optional<std::uint32_t> RaceMode::reserved_for(VehicleId vehicle) const {
  const Racer* racer = race_.find(vehicle);
  return racer != nullptr ? std::optional(racer->player) : std::nullopt;
}

// A racer is damaged only by the level, by loose things and by unarmed racers.
bool RaceMode::lets_harm(VehicleId by, VehicleId victim) const {
  const VehicleState* striker = world_.find(by);
  if (striker == nullptr || !claims(victim)) return true;
  const VehicleParams& params = world_.params(striker->model);
  const bool is_armed = (params.turret && params.turret->gun) || !params.arms.empty();
  return seats_of(params).empty() || (claims(by) && !is_armed);
}

void RaceMode::count_laps() {
  venue_.record.player_laps.clear();
  if (status_.phase != RacePhase::kRunning) return;
  for (Racer& racer : race_.racers()) {
    const VehicleState* vehicle = world_.find(racer.vehicle);
    if (vehicle == nullptr || !race_.advance(racer, *vehicle, race_time())) continue;
    ++venue_.record.laps;
    if (racer.player != 0 && racer.last_lap_model) {
      venue_.record.player_laps.push_back(
          {racer.player, racer.name, *racer.last_lap_model, racer.last_lap->seconds});
    }
    log::info("race {}: {} ends lap {} of {} in {:.3f} s", status_.number, racer.name,
              racer.counter.laps(), status_.laps, racer.last_lap->seconds);
  }
  if (race_.has_winner()) status_.end = status_.start + ticks(race_.time_limit());
}

void RaceMode::move_on() {
  if (is_under_way() && race_.racers().empty()) {
    log::info("race {} is called off, with nobody left in it", status_.number);
    close_race();
  } else if (status_.phase == RacePhase::kCountdown && world_.tick() >= status_.start) {
    status_.phase = RacePhase::kRunning;
  } else if (status_.phase == RacePhase::kRunning && race_.is_over(race_time())) {
    show_results();
  } else if (status_.phase == RacePhase::kResults && world_.tick() >= status_.end) {
    begin_race();
  }
}

// The grid is in the order of the last race, with anyone new behind.
void RaceMode::begin_race() {
  race_.rank();
  std::map<VehicleId, std::size_t> places;
  for (const Racer& racer : race_.racers()) places.emplace(racer.vehicle, places.size());
  close_race();
  venue_.opponents.reseat(*this);
  std::vector<Entrant> entrants = find_drivers();
  if (entrants.empty()) return;
  std::ranges::stable_sort(entrants, {}, [&](const Entrant& entrant) {
    const auto place = places.find(entrant.vehicle);
    return place != places.end() ? place->second : places.size();
  });
  ++status_.number;
  status_.phase = RacePhase::kCountdown;
  status_.start = world_.tick() + ticks(settings_.countdown_seconds);
  line_up(entrants);
  log::info("race {}: {} on the grid, for {} {}", status_.number, entrants.size(), status_.laps,
            status_.laps == 1 ? "lap" : "laps");
}

void RaceMode::show_results() {
  record(true);
  const std::vector<RacerResult>& results = venue_.record.races.back().racers;
  for (std::size_t i = 0; i < results.size(); ++i) {
    log::info("race {}: {}. {}, {}", status_.number, i + 1, results[i].name, describe(results[i]));
  }
  status_.phase = RacePhase::kResults;
  status_.end = world_.tick() + ticks(settings_.results_seconds);
}

void RaceMode::close_race() {
  const auto has_a_lap = [](const Racer& racer) { return racer.last_lap.has_value(); };
  if (is_under_way() && std::ranges::any_of(race_.racers(), has_a_lap)) record(false);
  for (const Racer& racer : race_.racers()) venue_.authority.hold(racer.vehicle, 0);
  race_ = Race(track_, status_.laps);
  status_ = {.number = status_.number, .phase = RacePhase::kWaiting, .laps = status_.laps};
}

void RaceMode::record(bool complete) {
  race_.rank();
  std::deque<RaceResult>& races = venue_.record.races;
  if (races.size() == MatchRecord::kMaxRaces) races.pop_front();
  races.push_back({status_.number, status_.laps, complete, race_.results()});
}

void RaceMode::publish() {
  if (status_ == feed_.published() && world_.tick() < next_publication_) return;
  next_publication_ = world_.tick() + ticks(kPublicationInterval);
  race_.rank();
  feed_.publish(status_, race_.standings());
}

bool RaceMode::is_under_way() const {
  return status_.phase == RacePhase::kCountdown || status_.phase == RacePhase::kRunning;
}

double RaceMode::race_time() const {
  return static_cast<double>(world_.tick() - status_.start) * world_.tick_seconds();
}

Tick RaceMode::ticks(double seconds) const { return std::llround(seconds * world_.tick_rate()); }

}  // namespace switchback
