// Tag: a car that is touched by "it" becomes it. Whoever is it for the least time wins.
#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "server/modes/entrants.h"
#include "server/modes/registry.h"
#include "server/modes/rounds.h"

namespace switchback {
namespace {

constexpr double kHeadStart = 3;       // s in which a new it can tag nobody
constexpr double kTagHudPeriod = 0.2;  // s

struct Runner : Entrant {
  double seconds_as_it = 0;
};

class TagMode final : public Mode {
 public:
  explicit TagMode(const ModeContext& context)
      : context_(context), rounds_(context, {.limit = 120}) {}

  void on_join(std::uint32_t player) override { context_.say(of_player(player), {"rules"}); }
  void on_leave(std::uint32_t player) override {
    if (!rounds_.is_under_way()) return;
    std::erase_if(runners_, [&](const Runner& each) { return each.player == player; });
  }

  void on_event(const Event& event) override {
    if (event.type != EventType::kCollision || rounds_.phase() != RoundPhase::kRunning ||
        rounds_.seconds() < tagged_at_ + kHeadStart ||
        (event.vehicle != it_ && event.other != it_)) {
      return;
    }
    const VehicleId touched = event.vehicle == it_ ? event.other : event.vehicle;
    if (find(touched) != nullptr) make_it(touched);
  }

  void on_tick() override {
    if (rounds_.can_begin()) {
      begin_round();
    } else if (rounds_.advance()) {
      play();
    }
    if (rounds_.publish_if_due(kTagHudPeriod)) show_hud();
  }

  void on_end() override {
    if (rounds_.phase() == RoundPhase::kRunning) report(false);
    for (const Runner& runner : runners_) context_.authority.hold(runner.vehicle, 0);
  }

  bool admits(ModelId model) const override { return context_.world.spec(model).top_speed > 0; }
  bool allows_damage(VehicleId /*by*/, VehicleId /*victim*/) const override { return false; }
  bool allows_spin_out() const override { return false; }
  std::optional<std::uint32_t> reserved_for(VehicleId vehicle) const override {
    const Runner* runner = find(vehicle);
    return runner != nullptr ? std::optional(runner->player) : std::nullopt;
  }

 private:
  const Runner* find(VehicleId vehicle) const {
    const auto found = std::ranges::find(runners_, vehicle, &Runner::vehicle);
    return found != runners_.end() ? &*found : nullptr;
  }

  void begin_round() {
    runners_.clear();
    const std::vector<Entrant> entrants = entrants_.find(context_, *this);
    if (entrants.size() < 2) return rounds_.wait();
    rounds_.begin();
    for (const Entrant& entrant : entrants) {
      runners_.push_back({entrant});
      context_.authority.hold(entrant.vehicle, rounds_.status().start);
    }
    make_it(runners_[rounds_.status().number % runners_.size()].vehicle);
  }

  void make_it(VehicleId vehicle) {
    if (Driver* driver = context_.ai_drivers.find(it_)) driver->roam(RoamBehavior::kCruise);
    if (Driver* driver = context_.ai_drivers.find(vehicle)) driver->roam(RoamBehavior::kRam);
    it_ = vehicle;
    tagged_at_ = std::max(rounds_.seconds(), 0.0);
  }

  void play() {
    std::erase_if(runners_, [&](const Runner& each) { return !context_.world.find(each.vehicle); });
    // A newcomer starts level with the last, so that joining late wins nothing.
    const double most = runners_.empty() ? 0 : runners_.back().seconds_as_it;
    for (const Entrant& entrant : entrants_.find(context_, *this)) {
      if (find(entrant.vehicle) != nullptr) continue;
      if (entrant.player != 0) on_leave(entrant.player);  // in case it has changed vehicles
      runners_.push_back({entrant, most});
    }
    if (runners_.size() < 2 || rounds_.is_out_of_time()) {
      report(rounds_.is_out_of_time());
      return rounds_.show_results();
    }
    if (find(it_) == nullptr) make_it(runners_.front().vehicle);
    std::ranges::find(runners_, it_, &Runner::vehicle)->seconds_as_it +=
        context_.world.tick_seconds();
    std::ranges::stable_sort(runners_, {}, &Runner::seconds_as_it);
  }

  void report(bool complete) const {
    Value::List results;
    for (const Runner& runner : runners_) {
      results.emplace_back(Value::Table{{"position", results.size() + 1},
                                        {"name", runner.name},
                                        {"ai", runner.player == 0},
                                        {"it_s", runner.seconds_as_it}});
    }
    context_.report.add_result("tags", Value::Table{{"number", rounds_.status().number},
                                                    {"complete", complete},
                                                    {"results", std::move(results)}});
  }

  void show_hud() const {
    GameValues& values = context_.values;
    values.erase(ValueScope::kVehicle);
    for (const char* widget : {"banner", "marker"}) values.erase(kOfWorld, widget);
    if (rounds_.phase() == RoundPhase::kWaiting) values.put(kOfWorld, hud::Banner{{"waiting"}});
    values.put(kOfWorld, hud::Table{.large = rounds_.phase() == RoundPhase::kResults,
                                    .title = rounds_.title("number").label,
                                    .columns = {{"time_as_it"}},
                                    .footer = {"next_in"}});
    std::uint32_t position = 0;
    for (const Runner& runner : runners_) {
      const ValueOwner owner = of_vehicle(runner.vehicle);
      const std::string seconds = fmt::format("{:.0f}", runner.seconds_as_it);
      values.put(owner,
                 hud::Row{++position, runner.name, runner.player == 0, {{"", {seconds + " s"}}}});
      values.put(owner, hud::Card{rounds_.title("number"), seconds, {"seconds_as_it"}});
    }
    const VehicleState* it = context_.world.find(it_);
    if (it == nullptr || !rounds_.is_under_way()) return;
    values.put(of_vehicle(it_), hud::Banner{{"you_are_it"}, hud::Color::kRed});
    hud::Marker marker{it->body.position.xy(), it_, {"marker"}, hud::Color::kRed};
    marker.is_goal = true;
    values.put(kOfWorld, marker, "it");
  }

  const ModeContext& context_;
  Rounds rounds_;
  EntrantFinder entrants_;
  std::vector<Runner> runners_;  // the leader first
  VehicleId it_ = kNoVehicle;
  double tagged_at_ = 0;  // s into the round
};

}  // namespace

ModeEntry tag_mode() {
  return {.make = make_mode<TagMode>, .level = "scrapyard", .vehicle = "banger", .results = "tags"};
}

}  // namespace switchback
