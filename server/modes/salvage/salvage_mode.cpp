#include "server/modes/salvage/salvage_mode.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "common/content/level/level_table_of.h"
#include "common/content/text/text_file.h"
#include "common/platform/log.h"
#include "common/sim/clearance.h"
#include "server/modes/registry.h"
#include "server/modes/salvage/salvage_hud.h"

namespace switchback {
namespace {

constexpr double kSalvageHudPeriod = 0.2;  // s
// A player is idle who goes no farther than this in so long, and works no arm.
constexpr double kIdleMeters = 8;
constexpr double kIdleSeconds = 30;
// Time spent hiding from patrols does not count toward that, up to a limit.
constexpr double kLongestHiding = 90;  // s
constexpr double kNearPatrol = 1.5;    // times as far as it sees

SalvagePlan checked_plan(const ModeContext& context) {
  const Level& level = context.world.level();
  const Value& table = level.mode_tables[SalvagePlan::kName];
  if (table.is_null()) {
    throw InputError(
        fmt::format("salvage needs a level with a [salvage] table, such as valley, and {} has none",
                    in_quotes(level.name)));
  }
  auto plan = from_value<SalvagePlan>(table);
  for (const auto& [key, name] : plan.vehicles()) {
    if (!context.authority.level_model(*name))
      throw InputError(fmt::format("salvage needs the vehicle {}", in_quotes(*name)));
  }
  return plan;
}

// The first leg of the route to the first cargo, or with no route, the straight line.
Vec2 way_out(const SalvagePlan& plan) {
  const CargoSite& first = plan.cargo.front();
  const auto route = std::ranges::find(plan.routes, first.route, &LeadRoute::name);
  if (first.route.empty() || route == plan.routes.end()) return first.at - plan.home.center;
  return route->points[1] - route->points[0];
}

}  // namespace

ModeEntry salvage_mode() {
  const auto difficulties = enum_names(Difficulty{});
  return {.make = make_mode<SalvageMode>,
          .level = "valley",
          .vehicle = "crane",
          .max_ai = kMaxTeammates,
          .options = {{.name = "difficulty",
                       .help = "How soon the patrols of salvage grow bold",
                       .choices = {difficulties.begin(), difficulties.end()},
                       .default_choice = "normal"}},
          .level_tables = {level_table<SalvagePlan>()},
          .results = SalvageResult::kList,
          .events = {"revive", "delivery"}};
}

SalvageMode::SalvageMode(const ModeContext& context)
    : context_(context),
      world_(context.world),
      plan_(checked_plan(context)),
      rounds_(context, {.limit = 60 * plan_.minutes, .results = 15}),
      random_(context.settings.seed),
      map_(world_, context.ai_drivers.atlas(), context.ai_drivers.navigation()) {
  fill_from(Value(context.settings.options)["difficulty"], difficulty_);
}

void SalvageMode::on_tick() {
  update_roster();
  if (roster_.crew.empty() && participants_.empty()) {
    if (rounds_.phase() == RoundPhase::kRunning) close_round(false);
    drop_round();
    rounds_.wait();
  } else if (rounds_.can_begin()) {
    begin_round();
  } else if (rounds_.advance()) {
    play();
  }
  if (rounds_.publish_if_due(kSalvageHudPeriod))
    show_salvage(context_, rounds_, plan_, round(), roster_);
}

void SalvageMode::on_end() {
  if (rounds_.phase() == RoundPhase::kRunning) close_round(false);
  drop_round();
  for (const VehicleId id : std::exchange(roster_, {}).crew) {
    context_.authority.hold(id, 0);
    context_.authority.apply(Repair{id});
  }
  rounds_.wait();
}

// Teammates have drivers of their own; see `update_roster`.
void SalvageMode::instruct(Driver& driver, const Opponent& /*opponent*/) { driver.hold(); }

std::optional<ModelId> SalvageMode::model_for(const Opponent& opponent) const {
  const std::array names{&plan_.hauler, &plan_.recovery, &plan_.scout, &plan_.escort};
  return context_.authority.level_model(*names[number_of(role_of(opponent.index))]);
}

bool SalvageMode::is_contestant(VehicleId vehicle) const {
  return roster_.teammates.contains(vehicle) || (round_ && round_->is_patrol(vehicle));
}

// A wreck has to be revived.
bool SalvageMode::allows_vehicle_change(VehicleId old) const { return !find_wreck(world_, old); }

// A patrol's vehicle can be taken once it is a wreck.
std::optional<std::uint32_t> SalvageMode::reserved_for(VehicleId vehicle) const {
  for (const auto& [player, participant] : participants_) {
    if (participant.vehicle == vehicle) return player;
  }
  const bool is_ai = roster_.teammates.contains(vehicle) ||
                     (is_contestant(vehicle) && !world_.find(vehicle)->is_wrecked());
  return is_ai ? std::optional(0U) : std::nullopt;
}

// Only patrols harm the crew, and they do not harm each other.
bool SalvageMode::allows_damage(VehicleId by, VehicleId victim) const {
  const bool by_patrol = round_ && round_->is_patrol(by);
  return round_ && round_->is_patrol(victim) ? !by_patrol : by_patrol || !is_crew(victim);
}

void SalvageMode::list_drivers(std::vector<ActiveDriver>& drivers) const {
  if (rounds_.phase() != RoundPhase::kRunning) return;
  for (const Patrol& patrol : round_->squad().patrols())
    drivers.push_back({patrol.vehicle(), &patrol.driver()});
  round_->team().for_each(
      [&](VehicleId id, const Teammate& mate) { drivers.push_back({id, &mate.driver()}); });
}

void SalvageMode::draw_debug(const Vec3& eye, AiDebugDraw& drawing) const {
  if (round_) round_->draw_debug(eye, drawing);
}

bool SalvageMode::is_crew(VehicleId vehicle) const {
  return std::ranges::count(roster_.crew, vehicle) > 0;
}

bool SalvageMode::has_cause_to_hide(Vec2 at) const {
  return std::ranges::any_of(round_->threats(), [&](const Threat& threat) {
    return threat.alertness == Alertness::kAware ||
           length(place_of(*world_.find(threat.patrol)) - at) < kNearPatrol * threat.sight;
  });
}

// Nobody becomes idle by waiting for the start, for help, or for a patrol to pass.
bool SalvageMode::is_active(Participant& participant) const {
  const VehicleState& vehicle = *world_.find(participant.vehicle);
  const Vec2 at = vehicle.body.position.xy();
  const bool was_active =
      world_.tick() < participant.active_at + participant.hid_for + context_.ticks(kIdleSeconds);
  if (length(at - participant.active_place) <= kIdleMeters && !vehicle.controls.works_arm() &&
      !(was_active && vehicle.is_wrecked()) && rounds_.phase() == RoundPhase::kRunning) {
    if (was_active && participant.hid_for < context_.ticks(kLongestHiding) && has_cause_to_hide(at))
      ++participant.hid_for;
    return was_active;
  }
  participant = {participant.vehicle, at, world_.tick()};
  return true;
}

void SalvageMode::update_roster() {
  Authority& authority = context_.authority;
  CrewRoster roster;
  std::map<std::uint32_t, Participant> known = std::exchange(participants_, {});
  for (const RosterEntry& player : authority.players()) {
    const bool is_new = !participants_.insert(known.extract(player.player)).inserted;
    if (player.presence != Presence::kHere || world_.find(player.vehicle) == nullptr ||
        authority.driver_of(player.vehicle) != player.player) {
      continue;
    }
    Participant& participant = participants_[player.player];
    const bool is_fresh = is_new || world_.find(participant.vehicle) == nullptr;
    if (is_fresh && round_) bring_home(player.vehicle);
    if (participant.vehicle != player.vehicle) participant = {player.vehicle, {}, world_.tick()};
    roster.players.push_back(player.vehicle);
    if (is_active(participant)) roster.active.push_back(player.vehicle);
  }
  roster.crew = roster.players;
  for (const Opponent& opponent : context_.opponents.all()) {
    if (!opponent.at_wheel || world_.find(opponent.vehicle) == nullptr) continue;
    context_.ai_drivers.detach(opponent.vehicle);
    roster.teammates.emplace(opponent.vehicle, opponent.index);
    roster.crew.push_back(opponent.vehicle);
  }
  // A wreck is still the crew's when its driver has stepped out.
  for (const VehicleId id : roster_.crew) {
    if (find_wreck(world_, id) && std::ranges::count(roster.crew, id) == 0)
      roster.crew.push_back(id);
  }
  roster_ = std::move(roster);
}

void SalvageMode::begin_round() {
  drop_round();
  rounds_.begin();
  result_ = {.number = rounds_.status().number, .cargo = plan_.cargo.size()};
  for (const VehicleId id : roster_.crew) bring_home(id);
  round_.emplace(context_, plan_, map_, difficulty_, random_.bits());
  log::info("salvage {}: a crew of {} goes after {} cargo", rounds_.status().number,
            roster_.crew.size(), plan_.cargo.size());
}

void SalvageMode::play() {
  const int deliveries = round_->update(roster_);
  result_.seconds = rounds_.seconds();
  for (int i = 0; i < deliveries; ++i) {
    ++context_.report.events["delivery"];
    result_.deliveries.push_back(result_.seconds);
    log::info("salvage {}: cargo {} of {} is home after {:.0f} s", rounds_.status().number,
              result_.deliveries.size(), result_.cargo, result_.seconds);
  }
  for (const VehicleId id : round_->revival().abandoned()) bring_home(id);
  if (!round_->cargo_tracker().is_all_home() && !rounds_.is_out_of_time()) return;
  close_round(true);
  rounds_.show_results();
}

void SalvageMode::close_round(bool complete) {
  result_.complete = complete;
  result_.searched = round_->squad().state().searching;
  context_.report.add_result(SalvageResult::kList, result_);
  for (const auto& [id, index] : roster_.teammates) context_.authority.park(id);
  for (const Patrol& patrol : round_->squad().patrols()) context_.authority.park(patrol.vehicle());
}

void SalvageMode::drop_round() {
  if (round_) {
    const std::vector<VehicleId> vehicles = round_->clear();
    leftovers_.insert(leftovers_.end(), vehicles.begin(), vehicles.end());
  }
  round_.reset();
  // One that a player has taken stays for as long as anyone is in it.
  const std::vector<RosterEntry> players =
      leftovers_.empty() ? std::vector<RosterEntry>() : context_.authority.players();
  std::erase_if(leftovers_, [&](VehicleId id) {
    if (std::ranges::count(players, id, &RosterEntry::vehicle) > 0) return false;
    context_.authority.apply(Despawn{id});
    return true;
  });
  std::erase_if(roster_.crew, [&](VehicleId id) { return world_.find(id) == nullptr; });
}

// As good as new, and facing the way to the first cargo. A boat stays on its water.
void SalvageMode::bring_home(VehicleId vehicle) {
  const VehicleState& arrival = *world_.find(vehicle);
  context_.authority.apply(Repair{vehicle});
  if (world_.spec(arrival.model).domain == MovementDomain::kWater) return;
  const Vec2 at = find_safe_place_near(world_, arrival, plan_.home.center).at;
  const Vec2 way = way_out(plan_);
  context_.authority.apply(Respawn{vehicle, {at, std::atan2(way.y, way.x)}});
  context_.authority.hold(vehicle, rounds_.status().start);
}

}  // namespace switchback
