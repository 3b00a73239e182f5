// Each driver laps against the clock, and meets nothing but the level.
#include <algorithm>
#include <map>
#include <memory>
#include <utility>

#include "common/ai/atlas.h"
#include "common/platform/log.h"
#include "common/sim/clearance.h"
#include "common/sim/spawn_search.h"
#include "server/modes/course.h"
#include "server/modes/registry.h"
#include "server/modes/time_trial/start_place.h"
#include "server/modes/time_trial/trial_hud.h"

namespace switchback {
namespace {

constexpr double kTrialHudPeriod = 0.1;    // s
constexpr double kTrialRunOutTime = 4;     // s from the finish of an open course to the restart
constexpr double kOpponentInterval = 1.5;  // s between their first starts
constexpr double kMaxRollBack = 2;         // m, before a standing start

struct TrialResult {
  static constexpr std::string_view kList = "trial_laps";

  std::string name;
  bool ai = false;
  std::string vehicle;
  double time = 0;

  void serialize(auto& ar) {
    ar(field("name", name), field("ai", ai), field("vehicle", vehicle), field("time_s", time));
  }
};

class TimeTrialMode final : public Mode {
 public:
  // Throws InputError if the level has no course, or no vehicle on offer can race on it.
  explicit TimeTrialMode(const ModeContext& context)
      : context_(context),
        world_(context.world),
        track_(checked_track(world_, context.authority.listed_models())),
        targets_(context, track_) {}

  void on_start() override {
    show_gantries(world_.level(), context_.values);
    context_.values.put(kOfWorld, BotOrder{BotTask::kDriveCourse});
    context_.values.put(kOfWorld, hud::Controls{.keys = {{"reset", {"key.restart"}},
                                                         {"next_camera", {"key.camera"}}}});
  }

  void on_leave(std::uint32_t player) override { targets_.forget(player); }

  void on_tick() override {
    targets_.update();
    const std::vector<Entrant> entrants =
        entrants_.find(context_, *this, [&](const Entrant& player) {
          context_.say(of_player(player.player),
                       {obstacle_to_racing(world_, world_.find(player.vehicle)->model)});
        });
    std::map<VehicleId, TrialRun> earlier = std::exchange(runs_, {});
    for (const Entrant& entrant : entrants) {
      auto run = earlier.extract(entrant.vehicle);
      if (run.empty() || run.mapped().entrant.player != entrant.player ||
          run.mapped().before.model != world_.find(entrant.vehicle)->model) {
        enter(entrant);
      } else {
        advance(runs_.insert(std::move(run)).position->second);
      }
    }
    for (const auto& [vehicle, run] : earlier) context_.values.erase(of_vehicle(vehicle));
    show_hud();
  }

  // Those that are inside each other part first.
  void on_end() override {
    Authority& authority = context_.authority;
    const std::vector<VehicleState>& all = world_.state().vehicles;
    for (const VehicleState& vehicle : all) {
      if (!vehicle.intangible) continue;
      authority.hold(vehicle.id, 0);
      authority.apply(SetIntangible{vehicle.id, false});
      if (std::ranges::any_of(all, [&](const VehicleState& other) {
            return other.id != vehicle.id && interpenetrate(world_, vehicle, other);
          })) {
        authority.apply(Respawn{vehicle.id, find_safe_place(world_, vehicle)});
      }
    }
  }

  bool restart(std::uint32_t player) override {
    for (auto& [vehicle, run] : runs_) {
      if (run.entrant.player == player && world_.find(vehicle) != nullptr) start(run);
    }
    return true;
  }

  void instruct(Driver& driver, const Opponent& opponent) override {
    driver.race(context_.ai_drivers.atlas()->race_line(), opponent.pace);
  }

  bool admits(ModelId model) const override { return obstacle_to_racing(world_, model) == nullptr; }

  std::optional<std::uint32_t> reserved_for(VehicleId vehicle) const override {
    const auto run = runs_.find(vehicle);
    return run != runs_.end() ? std::optional(run->second.entrant.player) : std::nullopt;
  }

 private:
  const Opponent* opponent_in(VehicleId vehicle) const {
    const auto all = context_.opponents.all();
    const auto found = std::ranges::find(all, vehicle, &Opponent::vehicle);
    return found != all.end() && found->at_wheel ? &*found : nullptr;
  }

  void enter(const Entrant& entrant) {
    TrialRun& run = runs_[entrant.vehicle] = {entrant};
    context_.authority.apply(SetIntangible{entrant.vehicle});
    start(run);
    if (entrant.player != 0) return targets_.want(entrant.player, run.before.model);
    const auto place = static_cast<double>(opponent_in(entrant.vehicle)->index);
    context_.authority.hold(entrant.vehicle,
                            world_.tick() + context_.ticks(kOpponentInterval * place));
  }

  void start(TrialRun& run) {
    const VehicleState& vehicle = *world_.find(run.entrant.vehicle);
    const Placement place = trial_start(world_, *track_, vehicle.model);
    if (vehicle.condition) context_.authority.apply(Repair{vehicle.id});
    context_.authority.apply(Respawn{vehicle.id, place});
    context_.authority.hold(vehicle.id, 0);
    if (Driver* driver = context_.ai_drivers.find(vehicle.id))
      instruct(*driver, *opponent_in(vehicle.id));
    run.before = vehicle;
    run.start_gap = gap_to_line(vehicle);
    run.attempt.reset();
    run.fault = LapFault::kNone;
    run.restart_at.reset();
    run.is_stale = true;
  }

  double gap_to_line(const VehicleState& vehicle) const {
    return length(vehicle.body.position.xy() - track_->gates().front().at);
  }

  void advance(TrialRun& run) {
    const VehicleState& vehicle = *world_.find(run.entrant.vehicle);
    if (must_restart(run, vehicle)) return start(run);
    if (run.attempt) follow_attempt(run, vehicle);
    // On a closed course, the move that ends one lap begins the next.
    const bool may_begin = track_->closed() || (run.fault == LapFault::kNone && !run.restart_at);
    if (!run.attempt && may_begin && vehicle.respawns == run.before.respawns &&
        track_->gates().front().crossing(run.before.body.position.xy(),
                                         vehicle.body.position.xy())) {
      run.attempt.emplace(track_, world_, run.before);
      run.fault = LapFault::kNone;
      run.is_stale = true;
      follow_attempt(run, vehicle);
    }
    run.before = vehicle;
  }

  bool must_restart(const TrialRun& run, const VehicleState& vehicle) const {
    if (run.restart_at && world_.tick() >= *run.restart_at) return true;
    if (context_.needs_placing(vehicle.id)) return true;
    if (run.entrant.player == 0 && (run.fault != LapFault::kNone || vehicle.is_wrecked()))
      return true;
    // Nobody may back up for a longer run at the line.
    return !track_->closed() && !run.attempt && !run.restart_at && run.fault == LapFault::kNone &&
           gap_to_line(vehicle) > run.start_gap + kMaxRollBack;
  }

  void follow_attempt(TrialRun& run, const VehicleState& vehicle) {
    run.attempt->update(vehicle, context_.authority.last_tick().commands);
    if (!run.attempt->judge().is_over()) return;
    run.fault = run.attempt->judge().fault();
    if (run.fault == LapFault::kNone)
      count_lap(run, std::move(*run.attempt).finish(vehicle, run.entrant.name));
    run.attempt.reset();
    run.is_stale = true;
  }

  void count_lap(TrialRun& run, TrialLap driven) {
    const Entrant& entrant = run.entrant;
    const auto lap = std::make_shared<const TrialLap>(std::move(driven));
    const std::string& vehicle_name = world_.params(run.before.model).name;
    run.last = {lap, bests_of(run, targets_)};
    if (entrant.player != 0) {
      targets_.add(entrant.player, run.before.model, lap);
    } else if (!run.ai_best || lap->milliseconds() < run.ai_best->milliseconds()) {
      run.ai_best = lap;
    }
    ++context_.report.events["lap"];
    context_.report.add_result(TrialResult::kList,
                               TrialResult{entrant.name, entrant.player == 0, vehicle_name,
                                           static_cast<double>(lap->milliseconds()) / 1000});
    log::info("time trial: {} laps in {} ({})", entrant.name, lap_time_text(lap->milliseconds()),
              vehicle_name);
    if (track_->closed()) return;
    run.restart_at = world_.tick() + context_.ticks(kTrialRunOutTime);
    context_.authority.hold(entrant.vehicle, *run.restart_at);
  }

  // The drivers take turns, so that no tick does the work of all.
  void show_hud() {
    const Tick period = context_.ticks(kTrialHudPeriod);
    for (auto& [vehicle, run] : runs_) {
      if (std::exchange(run.is_stale, false) || (world_.tick() + number_of(vehicle)) % period == 0)
        show_trial_run(context_, run, targets_);
    }
    if (world_.tick() % (5 * period) == 0) show_trial_table(context_, runs_, targets_);
  }

  const ModeContext& context_;
  const World& world_;
  std::shared_ptr<const Racetrack> track_;
  TrialTargets targets_;
  EntrantFinder entrants_;
  std::map<VehicleId, TrialRun> runs_;
};

}  // namespace

ModeEntry time_trial_mode() {
  return {.make = make_mode<TimeTrialMode>,
          .level = "circuit",
          .needs_course = true,
          .results = TrialResult::kList,
          .events = {"lap"}};
}

}  // namespace switchback
