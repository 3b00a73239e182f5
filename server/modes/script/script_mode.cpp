#include "server/modes/script/script_mode.h"

#include <algorithm>
#include <memory>
#include <set>
#include <utility>

#include "common/content/load.h"
#include "common/core/assert.h"
#include "common/platform/log.h"
#include "server/modes/script/script.h"
#include "server/modes/script/script_watcher.h"

namespace switchback {
namespace {

constexpr std::string_view kErrorCount = "script_error";  // in the report
// In seconds of the game.
constexpr double kTrialPeriod = 10;   // in which a saved script's error brings back the one before
constexpr double kRepeatPeriod = 60;  // after which an error is logged again
constexpr std::size_t kMaxLoggedErrors = 20;  // in that time
constexpr int kMaxOverruns = 10;              // ticks in a row, after which a script is stopped

class ScriptMode final : public Mode {
 public:
  ScriptMode(const ModeContext& context, const std::shared_ptr<ScriptFiles>& files)
      : context_(context),
        newest_(files->is_shipped() ? files : files->manifest().next_version()) {}

  void on_start() override {
    if (!start(newest_, false)) warn_of_no_script();
  }
  void on_join(std::uint32_t player) override { call("on_join", PlayerId{player}); }
  void on_leave(std::uint32_t player) override { call("on_leave", PlayerId{player}); }
  void on_chat(std::uint32_t player, std::string_view text) override {
    if (!is_command(text)) return call("on_chat", PlayerId{player}, std::string(text));
    running()->run_command(PlayerId{player}, text);
  }
  void on_message(std::uint32_t player, const Value& message) override {
    call("on_message", PlayerId{player}, message);
  }
  void on_event(const Event& event) override;
  void on_tick() override;
  void on_end() override { stop(); }

  bool is_command(std::string_view line) const override {
    return script_ && script_->is_command(line);
  }
  bool admits(ModelId model) const override {
    const VehicleParams& params = context_.world.params(model);
    return ask<bool>("admits", params.name, std::string(kind_name(params)))
        .value_or(context_.world.spec(model).top_speed > 0);
  }
  std::optional<ModelId> model_for(const Opponent& opponent) const override;
  std::optional<std::uint32_t> reserved_for(VehicleId vehicle) const override {
    return script_ ? script_->game().reserved_for(vehicle) : std::nullopt;
  }
  bool allows_vehicle_change(VehicleId old) const override {
    const bool is_playing = script_ && (script_->game().is_in_round() || reserved_for(old));
    return ask<bool>("allows_vehicle_change", old)
        .value_or(!is_playing || context_.authority.players().size() < 2);
  }
  bool repairs(VehicleId vehicle) const override {
    return ask<bool>("repairs", vehicle).value_or(true);
  }
  bool allows_damage(VehicleId by, VehicleId victim) const override {
    return ask<bool>("allows_damage", by, victim).value_or(true);
  }
  bool allows_spin_out() const override { return ask<bool>("allows_spin_out").value_or(true); }
  void instruct(Driver& driver, const Opponent& opponent) override {
    Mode::instruct(driver, opponent);
    if (script_) script_->game().forget_names();
    if (has_started_) call("on_ai", opponent.vehicle, opponent.index + 1);
  }

 private:
  // Null if there is none. The first use in each tick gives it that tick's budget.
  Script* running() const;
  template <class... Arguments>
  void call(const char* name, const Arguments&... arguments) {
    if (Script* script = running()) script->call(name, arguments...);
  }
  template <class Answer, class... Arguments>
  std::optional<Answer> ask(const char* name, const Arguments&... arguments) const {
    std::optional<Answer> answer;
    if (script_)
      running()->ask<Answer>(name, [&](const Answer& given) { answer = given; }, arguments...);
    return answer;
  }

  bool start(const std::shared_ptr<ScriptFiles>& files, bool has_heard_arrivals = true);
  void fall_back();
  void warn_of_no_script() const {
    log::warning("no script runs{}", newest_->is_shipped() ? "" : " until it is saved again");
  }
  void stop();
  void reload(std::shared_ptr<ScriptFiles> next);
  void report_buttons();
  // Logs them, and returns whether there were any.
  bool take_errors(Script& script);

  const ModeContext& context_;
  std::shared_ptr<ScriptFiles> newest_;  // the version whose files are watched
  // While the running version is on trial, those that ran before it, the latest last.
  std::vector<std::shared_ptr<ScriptFiles>> earlier_;
  std::unique_ptr<Script> script_;
  Tick started_at_ = 0;
  ScriptWatcher watcher_;
  mutable Tick budget_tick_ = 0;
  mutable int overruns_ = 0;
  std::map<VehicleId, std::array<bool, kModeButtons>> buttons_;  // of those that have any down
  bool has_started_ = false;
  bool hears_buttons_ = false;
  std::set<std::string> logged_;
};

Script* ScriptMode::running() const {
  if (script_ && std::exchange(budget_tick_, context_.world.tick()) != context_.world.tick())
    overruns_ = script_->begin_tick() ? overruns_ + 1 : 0;
  return script_.get();
}

void ScriptMode::on_event(const Event& event) {
  // An earlier callback may have removed it.
  if (context_.world.find(event.vehicle) == nullptr) return;
  const auto zone = [&] { return context_.world.level().zones[event.zone].name; };
  switch (event.type) {
    case EventType::kCollision:
      return call("on_collision", event.vehicle, event.other, event.impulse);
    case EventType::kLeftLevel:
    case EventType::kResetRequested:
      return call("on_reset", event.vehicle);
    case EventType::kShot:
      return call("on_shot", event.vehicle, event.other);
    case EventType::kWreck:
      return call("on_wreck", event.vehicle, event.other);
    case EventType::kStab:
      return call("on_stab", event.vehicle, event.other);
    case EventType::kEnteredZone:
      return call("on_enter", event.vehicle, zone());
    case EventType::kLeftZone:
      return call("on_exit", event.vehicle, zone());
    case EventType::kPad:
      return call("on_pad", event.vehicle, event.other);
  }
}

void ScriptMode::report_buttons() {
  const auto before = std::exchange(buttons_, {});
  for (const VehicleState& vehicle : context_.world.state().vehicles) {
    if (vehicle.controls.mode_buttons != Input().mode_buttons)
      buttons_.emplace(vehicle.id, vehicle.controls.mode_buttons);
  }
  for (const auto& [vehicle, down] : buttons_) {
    for (std::size_t i = 0; i < kModeButtons; ++i) {
      if (down[i] && !(before.contains(vehicle) && before.at(vehicle)[i]))
        call("on_button", vehicle, i + 1);
    }
  }
}

void ScriptMode::on_tick() {
  const Tick tick = context_.world.tick();
  if (Script* script = running()) {
    if (hears_buttons_) report_buttons();
    for (const auto& [vehicle, arrived] : script->game().follow_routes())
      call("on_arrive", vehicle, arrived);
    script->run_timers();
    script->call_on_tick(tick);
    script->game().end_tick();
    if (!earlier_.empty() && tick - started_at_ > context_.ticks(kTrialPeriod)) earlier_.clear();
    if (take_errors(*script) && !earlier_.empty()) {
      fall_back();
    } else if (overruns_ >= kMaxOverruns) {
      log::error("the script is stopped until it is saved again");
      stop();
      context_.show_mode({});
    }
  }
  if (!logged_.empty() && tick % context_.ticks(kRepeatPeriod) == 0) logged_.clear();
  if (auto next = watcher_.poll(context_, *newest_)) reload(std::move(next));
}

std::optional<ModelId> ScriptMode::model_for(const Opponent& opponent) const {
  std::optional<ModelId> model;
  const auto take = [&](const std::string& name) { model = script_->model(name); };
  if (script_) running()->ask<std::string>("vehicle_for_ai", take, opponent.index + 1);
  return model;
}

bool ScriptMode::take_errors(Script& script) {
  if (script.errors.empty()) return false;
  for (const std::string& error : script.errors) {
    if (logged_.size() < kMaxLoggedErrors && logged_.insert(error).second) log::error("{}", error);
  }
  context_.report.events[kErrorCount] += script.errors.size();
  script.errors.clear();
  return true;
}

// The running script ends only once this one has loaded. Returns whether this one now runs.
bool ScriptMode::start(const std::shared_ptr<ScriptFiles>& files, bool has_heard_arrivals) {
  auto next = std::make_unique<Script>(files, context_.settings);
  if (take_errors(*next)) return false;
  stop();
  context_.show_mode(next->catalogs());
  script_ = std::move(next);
  script_->join_game(context_, *this);
  started_at_ = budget_tick_ = context_.world.tick();
  overruns_ = 0;
  has_started_ = false;
  context_.opponents.reseat(*this);
  script_->call("on_start");
  has_started_ = true;
  if (take_errors(*script_)) {
    script_.reset();
    context_.show_mode({});
    return false;
  }
  hears_buttons_ = script_->defines("on_button");
  for (const std::string& warning : script_->misspelled_hooks()) log::warning("{}", warning);
  for (const std::string& name : script_->unused_settings())
    log::warning("--mode-setting: the script has not asked for {}", in_quotes(name));
  for (const Opponent& opponent : context_.opponents.all()) {
    if (context_.ai_drivers.find(opponent.vehicle) != nullptr)
      script_->call("on_ai", opponent.vehicle, opponent.index + 1);
  }
  for (const PlayerDetails& player : context_.authority.player_details()) {
    if (has_heard_arrivals || std::ranges::count(context_.authority.arrivals(), player.number) == 0)
      script_->call("on_join", PlayerId{player.number});
  }
  return true;
}

void ScriptMode::fall_back() {
  while (!earlier_.empty()) {
    const std::shared_ptr<ScriptFiles> files = std::move(earlier_.back());
    earlier_.pop_back();
    if (start(files)) return log::warning("the last good script runs again");
  }
  if (!script_) warn_of_no_script();
}

void ScriptMode::stop() {
  if (!script_) return;
  script_->begin_tick();
  script_->call("on_end");
  take_errors(*script_);
  script_.reset();
}

void ScriptMode::reload(std::shared_ptr<ScriptFiles> next) {
  logged_.clear();
  if (script_) earlier_.push_back(script_->shared_files());
  newest_ = std::move(next);
  if (start(newest_)) return log::info("reloaded {}", newest_->path_of(newest_->script_name()));
  if (!script_) return fall_back();
  earlier_.pop_back();
  log::warning("the last good script runs on");
}

ModeEntry entry_of(const std::shared_ptr<ScriptFiles>& files, const MatchSettings& settings) {
  const Script script(files, settings, Script::Printing::kOff);
  SB_ASSERT(script.errors.empty() || !files->is_shipped());
  const ScriptDeclaration& declared = script.declaration();
  // The server reads these again later. Here it sees that they name nothing outside the folder.
  const auto resolved = [&](const std::string& name, const auto& load) {
    if (name.find_first_of("./\\") == std::string::npos) return name;
    const InputConfinement confinement = files->confine_inputs();
    load(files->watch(name));
    return files->path_of(name);
  };
  const auto as_level = [](const std::string& path) { load_level(path, level_tables()); };
  const auto as_vehicle = [](const std::string& path) { load_vehicle(path); };
  const bool has_own_level =
      declared.level.empty() && files->is_folder() && files->has("level.toml");
  ModeEntry entry{.make =
                      [files](const ModeContext& context) {
                        return std::make_unique<ScriptMode>(context, files);
                      },
                  .level = resolved(has_own_level ? "level.toml" : declared.level, as_level),
                  .vehicle = resolved(declared.vehicle, as_vehicle),
                  .needs_course = declared.needs_course,
                  .max_ai = declared.max_ai,
                  .results = kScriptResults,
                  .events = {kErrorCount},
                  .name = files->mode_name(),
                  .text = files->is_shipped() ? files->text("text.toml") : ""};
  for (const std::string& name : declared.vehicles)
    entry.only_vehicles.push_back(resolved(name, as_vehicle));
  return entry;
}

}  // namespace

ModeEntry script_mode(const std::string& path, const MatchSettings& settings) {
  const auto files = std::make_shared<ScriptFiles>(path);
  files->text(files->script_name());
  return entry_of(files, settings);
}

ModeEntry shipped_script_mode(const std::string& name, std::string script, std::string catalogs) {
  return entry_of(std::make_shared<ScriptFiles>(name, std::move(script), std::move(catalogs)), {});
}

}  // namespace switchback
