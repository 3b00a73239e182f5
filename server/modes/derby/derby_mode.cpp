// One demolition derby after another: the last vehicle running wins.
#include <algorithm>
#include <cmath>
#include <set>
#include <string>
#include <tuple>
#include <vector>

#include "common/content/level/level_table_of.h"
#include "common/platform/log.h"
#include "common/vehicle/vehicle_params.h"
#include "server/modes/derby/arena.h"
#include "server/modes/derby/derby_result.h"
#include "server/modes/entrants.h"
#include "server/modes/registry.h"
#include "server/modes/rounds.h"

namespace switchback {
namespace {

constexpr double kMinProgress = 8;       // m
constexpr double kCountOutTime = 25;     // s without that progress
constexpr double kCountShown = 10;       // the last seconds of those
constexpr double kDerbyHudPeriod = 0.2;  // s
constexpr double kWeightClass = 1.5;     // times the mass of the standard vehicle
constexpr double kToughest = 200;  // of wrecked_at_mps; ramming would hardly wreck more in time

bool can_fight(const World& world, ModelId model, double toughest) {
  const VehicleSpec& spec = world.spec(model);
  const std::optional<DamageParams>& damage = world.params(model).damage;
  return damage && damage->wrecked_at_mps <= toughest && spec.top_speed > 0 &&
         (spec.domain == MovementDomain::kLand || spec.domain == MovementDomain::kLandAndWater);
}

bool has_gun(const VehicleParams& params) { return params.turret && params.turret->gun; }

// The first on offer that can fight, which is what AI drivers get. Very tough ones come last.
std::optional<ModelId> find_standard(const Authority& authority) {
  for (const double toughest : {kToughest, std::numeric_limits<double>::infinity()}) {
    for (const ModelId model : authority.listed_models()) {
      if (can_fight(authority.world(), model, toughest)) return model;
    }
  }
  return std::nullopt;
}

class DerbyMode final : public Mode {
 public:
  // Throws InputError if no vehicle on offer can be damaged, or the arena is too small for the AI.
  explicit DerbyMode(const ModeContext& context)
      : context_(context),
        world_(context.world),
        arena_(arena_of(world_.level())),
        rounds_(context, {.limit = 300}) {
    const std::optional<ModelId> standard = find_standard(context.authority);
    if (!standard)
      throw InputError("a derby needs a land vehicle with a [damage] table, and none is on offer");
    standard_ = *standard;
    const std::size_t opponents = context.opponents.all().size();
    const std::size_t room =
        starting_places(arena_, opponents, world_.spec(standard_).radius).size();
    if (room < opponents) {
      throw InputError(fmt::format(
          "--ai: an arena with a radius of {} m has room for {} vehicles of this size, and not {}",
          arena_.radius, room, opponents));
    }
  }

  void on_start() override {
    context_.values.put(kOfWorld, BotOrder{BotTask::kAttack, {arena_.center, arena_.radius}});
    context_.values.put(
        kOfWorld, hud::Controls{.keys = {{"flip", {"key.flip"}}, {"next_camera", {"key.camera"}}}});
  }

  void on_tick() override {
    standard_ = find_standard(context_.authority).value_or(standard_);
    const std::vector<Entrant> drivers =
        entrants_.find(context_, *this, [&](const Entrant& player) { turn_away(player); });
    const auto is_new = [&](const Entrant& driver) {
      return !is_contestant(driver.vehicle) && !left_out_.contains(driver.vehicle);
    };
    const auto is_new_player = [&](const Entrant& each) {
      return each.player != 0 && is_new(each);
    };
    // Nobody minds if a derby among opponents alone is cut short for a player.
    const bool among_ai = std::ranges::all_of(contestants_, [&](const Contestant& each) {
      return each.place.ai || world_.find(each.place.vehicle) == nullptr;
    });
    if (rounds_.can_begin() ||
        (rounds_.phase() == RoundPhase::kCountdown && std::ranges::any_of(drivers, is_new)) ||
        (rounds_.phase() == RoundPhase::kRunning && among_ai &&
         std::ranges::any_of(drivers, is_new_player))) {
      begin_derby(drivers);
    } else if (rounds_.advance()) {
      for (Contestant& contestant : contestants_) check_if_out(contestant);
      if (count_running() <= 1 || rounds_.is_out_of_time()) show_results();
    }
    if (rounds_.is_under_way()) enforce_arena_bounds();
    if (rounds_.publish_if_due(kDerbyHudPeriod)) show_hud();
  }

  void on_end() override {
    release_outsiders();
    if (rounds_.phase() == RoundPhase::kRunning) report(false);
    for (const Contestant& contestant : std::exchange(contestants_, {})) {
      context_.authority.hold(contestant.place.vehicle, 0);
      context_.authority.apply(Repair{contestant.place.vehicle});
    }
    rounds_.wait();
  }

  void instruct(Driver& driver, const Opponent& /*opponent*/) override {
    driver.attack({arena_.center, arena_.radius});
  }

  bool admits(ModelId model) const override {
    const VehicleParams& params = world_.params(model);
    const VehicleParams& standard = world_.params(standard_);
    return can_fight(world_, model, toughest()) &&
           params.body.mass_kg <= kWeightClass * standard.body.mass_kg &&
           (has_gun(standard) || !has_gun(params)) &&
           (!standard.arms.empty() || params.arms.empty());
  }

  std::optional<std::uint32_t> reserved_for(VehicleId vehicle) const override {
    const auto found = std::ranges::find(contestants_, vehicle,
                                         [](const Contestant& each) { return each.place.vehicle; });
    return found != contestants_.end() ? std::optional(found->player) : std::nullopt;
  }

  bool repairs(VehicleId vehicle) const override { return !is_contestant(vehicle); }

  // Nobody from outside may settle it, but loose things count, whoever threw them.
  bool allows_damage(VehicleId by, VehicleId victim) const override {
    const VehicleState* striker = world_.find(by);
    return !is_contestant(victim) || is_contestant(by) ||
           (striker != nullptr && seats_of(world_.params(striker->model)).empty());
  }

  bool allows_spin_out() const override { return false; }

 private:
  double toughest() const {
    const std::optional<DamageParams>& damage = world_.params(standard_).damage;
    return std::max(kToughest, damage ? damage->wrecked_at_mps : 0);
  }

  struct Contestant {
    DerbyPlace place;
    std::uint32_t player = 0;  // 0 for an opponent
    // Where and when it last made progress inside the arena.
    Vec2 progress_place;
    Tick progress_at = 0;
  };

  void turn_away(const Entrant& player) const {
    const bool fights = can_fight(world_, world_.find(player.vehicle)->model, toughest());
    context_.say(of_player(player.player),
                 {fights ? "outclasses" : "cannot_fight", {world_.params(standard_).name}});
  }

  // Returns a place for each entrant that is left. If the arena is too small for all, those who sat
  // out the last derby go first, and then players.
  std::vector<Placement> allot_places(std::vector<Entrant>& entrants) {
    double radius = 0;
    for (const Entrant& entrant : entrants)
      radius = std::max(radius, world_.spec(world_.find(entrant.vehicle)->model).radius);
    std::vector<Placement> places = starting_places(arena_, entrants.size(), radius);
    if (places.size() < entrants.size()) {
      std::ranges::stable_sort(entrants, {}, [&](const Entrant& each) {
        return std::pair(!sat_out_.contains(each.vehicle), each.player == 0);
      });
    }
    left_out_.clear();
    for (; entrants.size() > places.size(); entrants.pop_back()) {
      const Entrant& last = entrants.back();
      left_out_.insert(last.vehicle);
      if (last.player != 0) context_.say(of_player(last.player), {"arena_full"});
    }
    return places;
  }

  void begin_derby(std::vector<Entrant> entrants) {
    Authority& authority = context_.authority;
    // One who joins during the countdown does not start it again.
    const bool is_counting = rounds_.phase() == RoundPhase::kCountdown;
    if (rounds_.phase() == RoundPhase::kRunning) report(false);
    for (const Contestant& contestant : contestants_)
      authority.apply(Repair{contestant.place.vehicle});
    contestants_.clear();
    release_outsiders();
    if (entrants.size() < 2) return rounds_.wait();
    if (!is_counting) sat_out_ = left_out_;
    const std::vector<Placement> places = allot_places(entrants);
    if (!is_counting) rounds_.begin();
    const Tick start = rounds_.status().start;
    context_.opponents.reseat(*this);
    for (const VehicleId vehicle : left_out_) {
      if (Driver* driver = context_.ai_drivers.find(vehicle)) driver->hold();
    }
    for (const Entrant& entrant : entrants) {
      const Placement& place = places[contestants_.size()];
      authority.apply(Repair{entrant.vehicle});
      authority.apply(Respawn{entrant.vehicle, place});
      authority.hold(entrant.vehicle, start);
      contestants_.push_back(
          {{entrant.name, entrant.player == 0, entrant.vehicle}, entrant.player, place.at, start});
    }
    log::info("derby {}: {} in the arena", rounds_.status().number, entrants.size());
  }

  // Those who fight stay in, and players' other vehicles stay out.
  void enforce_arena_bounds() {
    Authority& authority = context_.authority;
    for (Contestant& contestant : contestants_) {
      const VehicleState* vehicle = world_.find(contestant.place.vehicle);
      if (vehicle == nullptr || !context_.needs_placing(vehicle->id)) continue;
      const Placement place = place_in_arena(world_, arena_, *vehicle);
      // A reset is no way to avoid the count.
      contestant.progress_place =
          contestant.progress_place + (place.at - vehicle->body.position.xy());
      authority.apply(Respawn{vehicle->id, place});
    }
    std::set<VehicleId> outsiders =
        authority.bystanders([&](VehicleId id) { return is_contestant(id); });
    outsiders.insert(left_out_.begin(), left_out_.end());
    for (const VehicleId id : outsiders) {
      const VehicleState* vehicle = world_.find(id);
      if (vehicle == nullptr || held_outsiders_.contains(id)) continue;
      const VehicleSpec& spec = world_.spec(vehicle->model);
      if (spec.anchored || !reaches_into(arena_, spec, vehicle->body.position.xy())) continue;
      const Placement place = place_away_from_arena(world_, arena_, *vehicle);
      authority.apply(Respawn{id, place});
      if (!reaches_into(arena_, spec, place.at)) continue;
      authority.hold(id, rounds_.status().end);
      held_outsiders_.insert(id);
    }
  }

  void release_outsiders() {
    for (const VehicleId id : std::exchange(held_outsiders_, {})) context_.authority.hold(id, 0);
  }

  void check_if_out(Contestant& contestant) {
    DerbyPlace& place = contestant.place;
    if (place.out_at) return;
    const VehicleState* vehicle = world_.find(place.vehicle);
    if (vehicle != nullptr) {
      const Vec2 at = vehicle->body.position.xy();
      if (length(at - contestant.progress_place) > kMinProgress && arena_.holds(at)) {
        contestant.progress_place = at;
        contestant.progress_at = world_.tick();
      }
      if (world_.tick() > contestant.progress_at + context_.ticks(kCountOutTime)) {
        context_.authority.apply(Wreck{place.vehicle, kNoVehicle, WreckCause::kCountedOut});
      }
      place.damage = vehicle->condition ? vehicle->condition->damage_share() : 0;
      if (!vehicle->is_wrecked()) return;
      place.cause = vehicle->condition->wreck->cause;
    }
    place.out_at = rounds_.seconds();
    if (Driver* driver = context_.ai_drivers.find(place.vehicle)) driver->hold();
    log::info("derby {}: {} is out after {:.1f} s", rounds_.status().number, place.name,
              *place.out_at);
  }

  std::ptrdiff_t count_running() const {
    return std::ranges::count_if(contestants_,
                                 [](const Contestant& each) { return !each.place.out_at; });
  }

  void show_results() {
    const DerbyPlace winner = report(true).places.front();
    winner_ = winner.name;
    release_outsiders();
    rounds_.show_results();
    if (Driver* driver = context_.ai_drivers.find(winner.vehicle)) driver->hold();
    log::info("derby {}: {} wins", rounds_.status().number, winner.name);
  }

  // Whoever lasted longer is ahead, and then whoever has less damage.
  DerbyResult report(bool complete) const {
    DerbyResult result{rounds_.status().number, complete};
    for (const Contestant& contestant : contestants_) result.places.push_back(contestant.place);
    std::ranges::stable_sort(result.places, {}, [](const DerbyPlace& place) {
      return std::tuple(-place.out_at.value_or(Box::kFar), place.damage);
    });
    for (std::size_t i = 0; i < result.places.size(); ++i) result.places[i].position = i + 1;
    context_.report.add_result(DerbyResult::kList, result);
    return result;
  }

  void show_hud() const {
    GameValues& values = context_.values;
    for (const char* widget : {"banner", "card", "wreck_hint"}) values.erase(kOfWorld, widget);
    for (const RosterEntry& player : context_.authority.players()) show_player(player);
    if (rounds_.phase() == RoundPhase::kWaiting)
      return values.put(kOfWorld, hud::Banner{{"waiting"}});
    values.put(kOfWorld, hud::WreckHint{{"out"}, true});
    values.put(kOfWorld, hud::Card{.title = rounds_.title("number"),
                                   .figure = std::to_string(count_running()),
                                   .unit = {"running", {std::to_string(contestants_.size())}}});
    if (rounds_.phase() == RoundPhase::kResults)
      values.put(kOfWorld, hud::Banner{{"winner", {winner_}}});
  }

  // The count toward being put out, or else why the player is out.
  void show_player(const RosterEntry& player) const {
    const ValueOwner owner = of_player(player.player);
    context_.values.erase(owner, hud::Banner::kName);
    if (rounds_.phase() != RoundPhase::kRunning) return;
    const auto own = std::ranges::find(contestants_, player.vehicle,
                                       [](const Contestant& each) { return each.place.vehicle; });
    if (own == contestants_.end()) return context_.values.put(owner, hud::Banner{{"next_is_open"}});
    if (own->place.out_at) {
      const std::string_view cause =
          enum_names(WreckCause{})[number_of(own->place.cause.value_or(WreckCause::kDamage))];
      return context_.values.put(
          owner, hud::Banner{{fmt::format("why.{}", cause),
                              {fmt::format("{}", kMinProgress), fmt::format("{}", kCountOutTime)}},
                             hud::Color::kYellow});
    }
    const double left = kCountOutTime - static_cast<double>(world_.tick() - own->progress_at) *
                                            world_.tick_seconds();
    if (left > kCountShown) return;
    context_.values.put(
        owner, hud::Banner{{"count", {fmt::format("{:.0f}", std::ceil(std::max(left, 0.0)))}},
                           hud::Color::kRed});
  }

  const ModeContext& context_;
  const World& world_;
  Arena arena_;
  ModelId standard_{};  // no entrant may be much heavier or better armed
  Rounds rounds_;
  EntrantFinder entrants_;
  std::vector<Contestant> contestants_;
  std::string winner_;
  // For want of room: in this derby, and in the last.
  std::set<VehicleId> left_out_;
  std::set<VehicleId> sat_out_;
  std::set<VehicleId> held_outsiders_;  // for want of ground outside the arena
};

}  // namespace

ModeEntry derby_mode() {
  return {.make = make_mode<DerbyMode>,
          .level = "scrapyard",
          .vehicle = "banger",
          .level_tables = {level_table<Arena>()},
          .results = DerbyResult::kList};
}

}  // namespace switchback
