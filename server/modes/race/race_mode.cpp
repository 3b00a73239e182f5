// The phases of a race, and what is said of them.
#include "server/modes/race/race_mode.h"

#include <algorithm>

#include "common/ai/driving_map.h"
#include "common/platform/log.h"
#include "common/vehicle/vehicle_params.h"
#include "server/modes/race/placement.h"
#include "server/modes/registry.h"

namespace switchback {
namespace {

constexpr double kRaceHudPeriod = 0.1;  // s

std::shared_ptr<const Racetrack> track_of(const Level& level) {
  if (!level.course) throw InputError(fmt::format("the level \"{}\" has no [race]", level.name));
  return std::make_shared<const Racetrack>(*level.find_route(level.course->route),
                                           level.course->checkpoints);
}

std::string describe(const RacerResult& racer) {
  const std::string outcome = racer.time ? fmt::format("{:.3f} s", *racer.time)
                                         : fmt::format("unfinished after {} laps", racer.laps);
  return racer.best_lap ? fmt::format("{}, best lap {:.3f} s", outcome, *racer.best_lap) : outcome;
}

int laps_of(const ModeContext& context, const Racetrack& track) {
  const auto given = from_value<std::optional<int>>(Value(context.settings.options)["laps"]);
  if (track.closed()) return given.value_or(context.world.level().course->laps);
  if (given > 1) throw InputError("--laps: the course is not closed, so it has one lap");
  return 1;
}

}  // namespace

ModeEntry race_mode() {
  return {.make = make_mode<RaceMode>,
          .level = "circuit",
          .needs_course = true,
          .options = {{.name = "laps",
                       .help = "Laps of each race, in place of the level's",
                       .min = 1,
                       .max = 1000,
                       .needs_mode = true}},
          .results = RaceResult::kList,
          .events = {"lap"}};
}

RaceMode::RaceMode(const ModeContext& context)
    : context_(context),
      world_(context.world),
      track_(track_of(world_.level())),
      laps_(laps_of(context, *track_)),
      rounds_(context, {}),
      race_(track_, laps_),
      hud_(context, laps_) {
  const std::vector<ModelId> models = context.authority.listed_models();
  if (std::ranges::none_of(models, [&](ModelId model) { return admits(model); })) {
    throw InputError("none of the vehicles on offer can race from this level's grid");
  }
  if (const auto stray = track_->stray_checkpoint()) {
    log::warning("the route does not pass forward through race.checkpoint[{}], so AI cannot finish",
                 *stray);
  }
}

void RaceMode::on_tick() {
  count_laps();
  retire_leavers();
  return_strays();
  clear_the_finish();
  admit_newcomers();
  clear_the_track();
  move_on();
  if (!rounds_.is_time_to_show(kRaceHudPeriod)) return;
  race_.rank();
  hud_.show(rounds_, race_.standings());
}

void RaceMode::instruct(Driver& driver, const Opponent& opponent) {
  driver.follow_line(context_.ai_drivers.driving_map()->course_line(), opponent.pace);
}

bool RaceMode::admits(ModelId model) const { return obstacle_to_racing(world_, model) == nullptr; }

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
  if (rounds_.phase() != RoundPhase::kRunning) return;
  for (Racer& racer : race_.racers()) {
    const VehicleState* vehicle = world_.find(racer.vehicle);
    if (vehicle == nullptr || !race_.advance(racer, *vehicle, rounds_.seconds())) continue;
    ++context_.report.events["lap"];
    if (racer.player != 0 && racer.last_lap_model) {
      context_.report.player_laps.push_back(
          {racer.player, racer.name, *racer.last_lap_model, racer.last_lap->seconds});
    }
    log::info("race {}: {} ends lap {} of {} in {:.3f} s", rounds_.status().number, racer.name,
              racer.counter.laps(), laps_, racer.last_lap->seconds);
  }
  if (race_.has_winner()) rounds_.set_time_limit(race_.time_limit());
}

void RaceMode::move_on() {
  if (rounds_.is_under_way() && race_.racers().empty()) {
    log::info("race {} is called off, with nobody left in it", rounds_.status().number);
    close_race();
  } else if (rounds_.advance()) {
    if (race_.is_over(rounds_.seconds())) show_results();
  } else if (rounds_.phase() == RoundPhase::kResults && rounds_.is_due()) {
    begin_race();
  }
}

// The grid is in the order of the last race, with anyone new behind.
void RaceMode::begin_race() {
  race_.rank();
  std::map<VehicleId, std::size_t> places;
  for (const Racer& racer : race_.racers()) places.emplace(racer.vehicle, places.size());
  close_race();
  context_.opponents.reseat(*this);
  std::vector<Entrant> entrants = find_drivers();
  if (entrants.empty()) return;
  std::ranges::stable_sort(entrants, {}, [&](const Entrant& entrant) {
    const auto place = places.find(entrant.vehicle);
    return place != places.end() ? place->second : places.size();
  });
  rounds_.begin();
  line_up(entrants);
  log::info("race {}: {} on the grid, for {} {}", rounds_.status().number, entrants.size(), laps_,
            laps_ == 1 ? "lap" : "laps");
}

void RaceMode::show_results() {
  const std::vector<RacerResult> results = report(true).racers;
  for (std::size_t i = 0; i < results.size(); ++i) {
    log::info("race {}: {}. {}, {}", rounds_.status().number, i + 1, results[i].name,
              describe(results[i]));
  }
  rounds_.show_results();
}

void RaceMode::close_race() {
  const auto has_a_lap = [](const Racer& racer) { return racer.last_lap.has_value(); };
  if (rounds_.is_under_way() && std::ranges::any_of(race_.racers(), has_a_lap)) report(false);
  for (const Racer& racer : race_.racers()) context_.authority.hold(racer.vehicle, 0);
  race_ = Race(track_, laps_);
  rounds_.wait();
}

RaceResult RaceMode::report(bool complete) {
  race_.rank();
  RaceResult result{rounds_.status().number, laps_, complete, race_.results()};
  context_.report.add_result(RaceResult::kList, result);
  return result;
}

}  // namespace switchback
