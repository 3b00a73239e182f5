// One race after another: the grid, the countdown, the laps and the results.
#include <algorithm>
#include <map>
#include <memory>
#include <set>
#include <vector>

#include "common/ai/atlas.h"
#include "common/platform/log.h"
#include "common/vehicle/vehicle_params.h"
#include "server/modes/course.h"
#include "server/modes/race/placement.h"
#include "server/modes/race/race.h"
#include "server/modes/race/race_hud.h"
#include "server/modes/registry.h"

namespace switchback {
namespace {

constexpr double kRunOutTime = 3;           // s past the finish of an open course
constexpr double kHoldForGood = 1e6;        // s, longer than any race
constexpr double kLongestParked = 20;       // s on the track
constexpr double kLongestWrongWay = 8;      // s
constexpr double kTrackCheckPeriod = 0.25;  // s from one to the next
constexpr double kFlyoverHeight = 10;       // m above the ground
constexpr double kRaceHudPeriod = 0.1;      // s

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

class RaceMode final : public Mode {
 public:
  // Throws InputError if the level has no course, or no vehicle on offer can race on it.
  explicit RaceMode(const ModeContext& context)
      : context_(context),
        world_(context.world),
        track_(checked_track(world_, context.authority.listed_models())),
        laps_(laps_of(context, *track_)),
        rounds_(context, {}),
        race_(track_, laps_),
        hud_(context, laps_) {}

  void on_tick() override {
    count_laps();
    retire_leavers();
    reset_lost_racers();
    clear_the_finish();
    admit_newcomers();
    clear_the_track();
    advance_phase();
    if (!rounds_.publish_if_due(kRaceHudPeriod)) return;
    race_.rank();
    hud_.show(rounds_, race_.standings());
  }

  void on_end() override { close_race(); }

  void instruct(Driver& driver, const Opponent& opponent) override {
    driver.race(context_.ai_drivers.atlas()->race_line(), opponent.pace);
  }

  bool admits(ModelId model) const override { return obstacle_to_racing(world_, model) == nullptr; }

  std::optional<std::uint32_t> reserved_for(VehicleId vehicle) const override {
    const Racer* racer = race_.find(vehicle);
    return racer != nullptr ? std::optional(racer->player) : std::nullopt;
  }

  // A racer is damaged only by the level, by loose things and by unarmed racers.
  bool allows_damage(VehicleId by, VehicleId victim) const override {
    const VehicleState* striker = world_.find(by);
    if (striker == nullptr || !is_contestant(victim)) return true;
    const VehicleParams& params = world_.params(striker->model);
    const bool is_armed = (params.turret && params.turret->gun) || !params.arms.empty();
    return seats_of(params).empty() || (is_contestant(by) && !is_armed);
  }

 private:
  void count_laps() {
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

  void advance_phase() {
    if (rounds_.is_under_way() && race_.racers().empty()) {
      log::info("race {} is called off, with nobody left in it", rounds_.status().number);
      close_race();
    } else if (rounds_.advance()) {
      if (race_.is_over(rounds_.seconds())) show_results();
    } else if (rounds_.phase() == RoundPhase::kResults && rounds_.can_begin()) {
      begin_race();
    }
  }

  // The grid is in the order of the last race, with anyone new behind.
  void begin_race() {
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

  void show_results() {
    const std::vector<RacerResult> results = report(true).racers;
    for (std::size_t i = 0; i < results.size(); ++i) {
      log::info("race {}: {}. {}, {}", rounds_.status().number, i + 1, results[i].name,
                describe(results[i]));
    }
    rounds_.show_results();
  }

  void close_race() {
    const auto has_a_lap = [](const Racer& racer) { return racer.last_lap.has_value(); };
    if (rounds_.is_under_way() && std::ranges::any_of(race_.racers(), has_a_lap)) report(false);
    for (const Racer& racer : race_.racers()) context_.authority.hold(racer.vehicle, 0);
    race_ = Race(track_, laps_);
    rounds_.wait();
  }

  RaceResult report(bool complete) {
    race_.rank();
    RaceResult result{rounds_.status().number, laps_, complete, race_.results()};
    context_.report.add_result(RaceResult::kList, result);
    return result;
  }

  std::vector<Entrant> find_drivers() {
    return entrants_.find(context_, *this, [&](const Entrant& player) {
      const VehicleState& vehicle = *world_.find(player.vehicle);
      context_.say(of_player(player.player), {obstacle_to_racing(world_, vehicle.model)});
      move_off_track(vehicle);
    });
  }

  // A player who only steps out, or whose connection is lost, stays in.
  void retire_leavers() {
    if (!rounds_.is_under_way()) return;
    Authority& authority = context_.authority;
    std::map<std::uint32_t, VehicleId> driven;  // by player; kNoVehicle for one who drives none
    for (const RosterEntry& player : authority.players()) {
      const bool drives = authority.driver_of(player.vehicle) == player.player;
      driven.emplace(player.player, drives ? player.vehicle : kNoVehicle);
    }
    std::vector<VehicleId> leavers;
    for (const Racer& racer : race_.racers()) {
      const auto entry = driven.find(racer.player);
      const bool drives = entry != driven.end() && entry->second == racer.vehicle;
      const bool waits =
          racer.player == 0 || (entry != driven.end() && entry->second == kNoVehicle);
      const bool stays = world_.find(racer.vehicle) != nullptr &&
                         (drives || (waits && !authority.player_drives(racer.vehicle)));
      if (stays || racer.finished_at) continue;
      log::info("race {}: {} retires", rounds_.status().number, racer.name);
      leavers.push_back(racer.vehicle);
    }
    for (const VehicleId vehicle : leavers) {
      race_.retire(vehicle);
      authority.hold(vehicle, 0);
      if (const VehicleState* left = world_.find(vehicle)) move_off_track(*left);
    }
  }

  void admit_newcomers() {
    std::vector<Entrant> newcomers = find_drivers();
    std::set<VehicleId> entered;
    for (const Racer& racer : race_.racers()) entered.insert(racer.vehicle);
    std::erase_if(newcomers, [&](const Entrant& each) { return entered.contains(each.vehicle); });
    if (newcomers.empty() || rounds_.phase() == RoundPhase::kResults) return;

    // Nobody minds if a race among opponents alone is cut short for a player.
    const bool first_player = newcomers.back().player != 0 && !race_.has_player();
    if (rounds_.phase() == RoundPhase::kWaiting || first_player) {
      begin_race();
    } else if (!race_.has_winner()) {
      line_up(newcomers);
      for (const Entrant& each : newcomers)
        log::info("race {}: {} enters", rounds_.status().number, each.name);
    }
  }

  void line_up(const std::vector<Entrant>& entrants) {
    std::set<VehicleId> leaving;
    for (const Entrant& entrant : entrants) leaving.insert(entrant.vehicle);
    for (const VehicleState& vehicle : world_.state().vehicles) {
      if (leaving.contains(vehicle.tow.tug) && !leaving.contains(vehicle.id))
        move_off_track(vehicle);
    }
    Grid grid(world_, *track_, race_.racers().size());
    for (const Entrant& entrant : entrants) {
      const VehicleState& vehicle = *world_.find(entrant.vehicle);
      if (vehicle.condition) context_.authority.apply(Repair{vehicle.id});
      context_.authority.apply(Respawn{vehicle.id, grid.take(vehicle, leaving)});
      context_.authority.hold(vehicle.id, rounds_.status().start);
      leaving.erase(vehicle.id);
      race_.enter(entrant, vehicle, rounds_.seconds());
    }
  }

  void reset_lost_racers() {
    if (!rounds_.is_under_way()) return;
    for (Racer& racer : race_.racers()) {
      const VehicleState* vehicle = world_.find(racer.vehicle);
      // An opponent follows the route, and would not turn back for a checkpoint.
      const bool lost =
          racer.counter.missed_checkpoint() && (racer.player == 0 || is_parked(racer));
      const bool oncoming =
          racer.player != 0 && rounds_.seconds() > racer.right_way_at + kLongestWrongWay;
      if (racer.finished_at || !(lost || oncoming || context_.needs_placing(racer.vehicle)))
        continue;
      const Placement place =
          rounds_.phase() == RoundPhase::kCountdown
              ? Placement{under(vehicle->body.position), heading(vehicle->body.orientation)}
              : place_on_track(world_, *track_, *vehicle, racer.return_station());
      context_.authority.apply(Respawn{racer.vehicle, place});
      ++racer.resets;
      racer.moved_at = racer.right_way_at = std::max(rounds_.seconds(), 0.0);
    }
  }

  // An open route ends soon after its finish line, where those who have finished would block it.
  void clear_the_finish() {
    if (track_->closed() || rounds_.phase() != RoundPhase::kRunning) return;
    for (const Racer& racer : race_.racers()) {
      if (!racer.finished_at || rounds_.seconds() < *racer.finished_at + kRunOutTime) continue;
      const VehicleState* vehicle = world_.find(racer.vehicle);
      if (vehicle == nullptr || context_.authority.is_held(racer.vehicle)) continue;
      move_off_track(*vehicle);
      context_.authority.hold(racer.vehicle, world_.tick() + context_.ticks(kHoldForGood));
    }
  }

  // Of players' vehicles that are not in the race, and of those who have parked in it.
  void clear_the_track() {
    if (!rounds_.is_under_way() || world_.tick() % context_.ticks(kTrackCheckPeriod) != 0) return;
    const std::set<VehicleId> bystanders =
        context_.authority.bystanders([&](VehicleId id) { return race_.find(id) != nullptr; });
    for (const VehicleState& vehicle : world_.state().vehicles) {
      const Racer* racer = race_.find(vehicle.id);
      if (racer != nullptr ? !is_parked(*racer) : !bystanders.contains(vehicle.id)) continue;
      const Vec3& at = vehicle.body.position;
      if (at.z < world_.ground_height(under(at)).value_or(at.z) + kFlyoverHeight)
        move_off_track(vehicle);
    }
  }

  bool is_parked(const Racer& racer) const {
    return racer.player != 0 && rounds_.seconds() > racer.moved_at + kLongestParked;
  }

  void move_off_track(const VehicleState& vehicle) {
    if (const auto place = place_aside(world_, *track_, vehicle)) {
      context_.authority.apply(Respawn{vehicle.id, *place});
    }
  }

  const ModeContext& context_;
  const World& world_;
  std::shared_ptr<const Racetrack> track_;
  int laps_;
  Rounds rounds_;
  Race race_;
  RaceHud hud_;
  EntrantFinder entrants_;
};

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

}  // namespace switchback
