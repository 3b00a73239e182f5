#include "server/modes/salvage/salvage_mode.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "common/content/text/text_file.h"
#include "common/core/log.h"
#include "common/sim/clearance.h"
#include "server/authority/authority.h"
#include "server/modes/chauffeurs.h"
#include "server/modes/opponents.h"
#include "server/modes/salvage/round_sketch.h"

namespace switchback {
namespace {

constexpr double kStatusPeriod = 0.2;  // s
// A player is idle who goes no farther than this in so long, and works no arm.
constexpr double kIdleMeters = 8;
constexpr double kIdleSeconds = 30;
// Time spent hiding from patrols does not count toward that, up to a limit.
constexpr double kLongestHiding = 90;  // s
constexpr double kNearPatrol = 1.5;    // times as far as it sees

const SalvagePlan& checked_plan(const Venue& venue) {
  const Level& level = venue.authority.world().level();
  if (!level.salvage) {
    throw InputError(
        fmt::format("salvage needs a level with a [salvage] table, such as valley, and {} has none",
                    in_quotes(level.name)));
  }
  if (venue.opponents.all().size() > kMaxTeammates) {
    throw InputError(
        fmt::format("--ai: a salvage crew has at most {} AI teammates", kMaxTeammates));
  }
  SalvagePlan::for_each_vehicle(
      *level.salvage, [&](const std::string& /*key*/, const std::string& name) {
        if (!venue.authority.level_model(name))
          throw InputError(fmt::format("salvage needs the vehicle {}", in_quotes(name)));
      });
  return *level.salvage;
}

}  // namespace

SalvageMode::SalvageMode(const Venue& venue, const MatchSettings& settings)
    : venue_(venue),
      world_(venue.authority.world()),
      plan_(checked_plan(venue)),
      settings_(settings.salvage),
      random_(settings.seed),
      theater_(world_, venue.chauffeurs.atlas(), settings.valet.cache_folder) {
  status_.home = plan_.home;
}

void SalvageMode::update() {
  call_muster();
  const bool has_anyone = !muster_.crew.empty() || !participants_.empty();
  if (!has_anyone) {
    if (status_.phase == RacePhase::kRunning) close_round(false);
    drop_round();
    status_ = {.number = status_.number, .phase = RacePhase::kWaiting, .home = plan_.home};
  } else if (!round_ || (status_.phase == RacePhase::kResults && world_.tick() >= status_.end)) {
    begin_round();
  } else if (status_.phase == RacePhase::kCountdown && world_.tick() >= status_.start) {
    status_.phase = RacePhase::kRunning;
  } else if (status_.phase == RacePhase::kRunning) {
    play();
  }
  publish();
}

void SalvageMode::end() {
  if (status_.phase == RacePhase::kRunning) close_round(false);
  drop_round();
  for (const VehicleId id : muster_.crew) {
    venue_.authority.hold(id, 0);
    venue_.authority.apply(Repair{id});
  }
  muster_ = {};
  venue_.authority.broadcast(SalvageStatus{});
}

// Teammates have drivers of their own; see `call_muster`.
void SalvageMode::instruct(Driver& driver, const Opponent& /*opponent*/) { driver.hold(); }

std::optional<ModelId> SalvageMode::model_for(const Opponent& opponent) const {
  const std::array names{&plan_.hauler, &plan_.recovery, &plan_.scout, &plan_.escort};
  return venue_.authority.level_model(*names[number_of(role_of(opponent.index))]);
}

bool SalvageMode::claims(VehicleId vehicle) const {
  return muster_.teammates.contains(vehicle) || (round_ && round_->is_patrol(vehicle));
}

// A patrol's vehicle can be taken once it is a wreck.
std::optional<std::uint32_t> SalvageMode::reserved_for(VehicleId vehicle) const {
  for (const auto& [player, participant] : participants_) {
    if (participant.vehicle == vehicle) return player;
  }
  const bool is_ai = muster_.teammates.contains(vehicle) ||
                     (claims(vehicle) && !world_.find(vehicle)->is_wrecked());
  return is_ai ? std::optional(0U) : std::nullopt;
}

// Only patrols harm the crew, and they do not harm each other.
bool SalvageMode::lets_harm(VehicleId by, VehicleId victim) const {
  const bool by_patrol = round_ && round_->is_patrol(by);
  return round_ && round_->is_patrol(victim) ? !by_patrol : by_patrol || !is_crew(victim);
}

void SalvageMode::list(std::vector<DriverAtWork>& drivers) const {
  if (status_.phase != RacePhase::kRunning) return;
  for (const Patrol& patrol : round_->squad().patrols())
    drivers.push_back({patrol.vehicle(), &patrol.driver()});
  round_->team().for_each(
      [&](VehicleId id, const Teammate& mate) { drivers.push_back({id, &mate.driver()}); });
}

void SalvageMode::draw(const Vec3& eye, Sketch& sketch) const {
  if (round_) sketch_round(world_, *round_, eye, sketch);
}

bool SalvageMode::is_crew(VehicleId vehicle) const {
  return std::ranges::count(muster_.crew, vehicle) > 0;
}

bool SalvageMode::has_cause_to_hide(Vec2 at) const {
  const Squad& squad = round_->squad();
  return std::ranges::any_of(squad.patrols(), [&](const Patrol& patrol) {
    const VehicleState* vehicle = world_.find(patrol.vehicle());
    if (vehicle == nullptr || vehicle->is_wrecked()) return false;
    return patrol.suspicion().alertness() == Alertness::kAware ||
           length(vehicle->body.position.xy() - at) <
               kNearPatrol * patrol.sight(squad.temper()).range;
  });
}

// Nobody becomes idle by waiting for the start, for help, or for a patrol to pass.
bool SalvageMode::is_active(Participant& participant) const {
  const VehicleState& vehicle = *world_.find(participant.vehicle);
  const Vec2 at = vehicle.body.position.xy();
  const bool was_active =
      world_.tick() < participant.marked_at + participant.hid_for + ticks(kIdleSeconds);
  if (length(at - participant.mark) <= kIdleMeters && !vehicle.controls.works_arm() &&
      !(was_active && vehicle.is_wrecked()) && status_.phase == RacePhase::kRunning) {
    if (was_active && participant.hid_for < ticks(kLongestHiding) && has_cause_to_hide(at))
      ++participant.hid_for;
    return was_active;
  }
  participant = {participant.vehicle, at, world_.tick()};
  return true;
}

void SalvageMode::call_muster() {
  Authority& authority = venue_.authority;
  Muster muster;
  std::map<std::uint32_t, Participant> known = std::exchange(participants_, {});
  for (const RosterEntry& player : authority.players()) {
    const bool is_new = !participants_.insert(known.extract(player.player)).inserted;
    if (player.presence != Presence::kHere || world_.find(player.vehicle) == nullptr ||
        authority.driver_of(player.vehicle) != player.player) {
      continue;
    }
    if (is_new && round_) bring_home(player.vehicle);
    Participant& participant = participants_[player.player];
    if (participant.vehicle != player.vehicle) participant = {player.vehicle, {}, world_.tick()};
    muster.players.push_back(player.vehicle);
    if (is_active(participant)) muster.active.push_back(player.vehicle);
  }
  muster.crew = muster.players;
  for (const Opponent& opponent : venue_.opponents.all()) {
    if (!opponent.at_wheel || world_.find(opponent.vehicle) == nullptr) continue;
    venue_.chauffeurs.detach(opponent.vehicle);
    muster.teammates.emplace(opponent.vehicle, opponent.index);
    muster.crew.push_back(opponent.vehicle);
  }
  // A wreck is still the crew's when its driver has stepped out.
  for (const VehicleId id : muster_.crew) {
    const VehicleState* vehicle = world_.find(id);
    if (vehicle != nullptr && vehicle->is_wrecked() && std::ranges::count(muster.crew, id) == 0)
      muster.crew.push_back(id);
  }
  muster_ = std::move(muster);
}

void SalvageMode::begin_round() {
  drop_round();
  const Tick start = world_.tick() + ticks(settings_.countdown_seconds);
  status_ = {status_.number + 1, RacePhase::kCountdown, start, start + ticks(60 * plan_.minutes),
             plan_.home};
  result_ = {.number = status_.number, .cargo = plan_.cargo.size()};
  for (const VehicleId id : muster_.crew) bring_home(id);
  round_.emplace(venue_.authority, theater_, settings_.difficulty, random_.bits());
  log::info("salvage {}: a crew of {} goes after {} cargo", status_.number, muster_.crew.size(),
            plan_.cargo.size());
}

void SalvageMode::play() {
  const SalvageNews news = round_->update(muster_);
  result_.seconds = static_cast<double>(world_.tick() - status_.start) * world_.tick_seconds();
  venue_.record.revives += static_cast<std::uint64_t>(news.revives);
  for (int i = 0; i < news.deliveries; ++i) {
    ++venue_.record.deliveries;
    result_.deliveries.push_back(result_.seconds);
    log::info("salvage {}: cargo {} of {} is home after {:.0f} s", status_.number,
              result_.deliveries.size(), result_.cargo, result_.seconds);
  }
  for (const VehicleId id : round_->revival().abandoned()) bring_home(id);
  if (!round_->manifest().is_all_home() && world_.tick() < status_.end) return;
  close_round(true);
  status_.phase = RacePhase::kResults;
  status_.end = world_.tick() + ticks(settings_.results_seconds);
}

void SalvageMode::close_round(bool complete) {
  result_.complete = complete;
  result_.searched = round_->squad().temper().searching;
  venue_.record.add(result_);
  for (const auto& [id, index] : muster_.teammates) venue_.authority.park(id);
  for (const Patrol& patrol : round_->squad().patrols()) venue_.authority.park(patrol.vehicle());
}

void SalvageMode::drop_round() {
  if (round_) {
    const std::vector<VehicleId> guards = round_->clear();
    leftovers_.insert(leftovers_.end(), guards.begin(), guards.end());
  }
  round_.reset();
  // One that a player has taken stays for as long as anyone is in it.
  const std::vector<RosterEntry> players =
      leftovers_.empty() ? std::vector<RosterEntry>() : venue_.authority.players();
  std::erase_if(leftovers_, [&](VehicleId id) {
    if (std::ranges::count(players, id, &RosterEntry::vehicle) > 0) return false;
    venue_.authority.apply(Despawn{id});
    return true;
  });
  std::erase_if(muster_.crew, [&](VehicleId id) { return world_.find(id) == nullptr; });
}

// As good as new, and facing the first cargo. A boat stays on its water.
void SalvageMode::bring_home(VehicleId vehicle) {
  const VehicleState& arrival = *world_.find(vehicle);
  venue_.authority.apply(Repair{vehicle});
  if (world_.outline(arrival.model).habitat == Habitat::kWater) return;
  const Vec2 at = find_safe_place_near(world_, arrival, plan_.home.center).at;
  const Vec2 way = plan_.cargo.front().at - plan_.home.center;
  venue_.authority.apply(Respawn{vehicle, {at, std::atan2(way.y, way.x)}});
  venue_.authority.hold(vehicle, status_.start);
}

void SalvageMode::publish() {
  const bool is_due = world_.tick() >= next_status_ || status_.phase != published_.phase;
  if (is_due) {
    next_status_ = world_.tick() + ticks(kStatusPeriod);
    if (round_) round_->describe(muster_, status_);
    if (std::exchange(published_, status_) != status_) return venue_.authority.broadcast(status_);
  }
  for (const std::uint32_t player : venue_.authority.arrivals())
    venue_.authority.send(player, published_);
}

Tick SalvageMode::ticks(double seconds) const { return std::llround(seconds * world_.tick_rate()); }

}  // namespace switchback
