#include "server/modes/derby/derby_mode.h"

#include <algorithm>
#include <cmath>
#include <tuple>

#include "common/core/log.h"
#include "common/vehicle/vehicle_params.h"
#include "server/authority/authority.h"
#include "server/modes/chauffeurs.h"
#include "server/modes/derby/arena_places.h"
#include "server/modes/opponents.h"

namespace switchback {
namespace {

constexpr double kMakingWay = 8;      // m
constexpr double kCountOut = 25;      // s without that
constexpr double kWeightClass = 1.5;  // times the mass of the standard vehicle

bool can_fight(const World& world, ModelId model) {
  const Outline& outline = world.outline(model);
  return world.params(model).damage && outline.top_speed > 0 &&
         (outline.habitat == Habitat::kLand || outline.habitat == Habitat::kLandAndWater);
}

bool has_gun(const VehicleParams& params) { return params.turret && params.turret->gun; }

// The first on offer that can fight, which is what AI drivers get.
std::optional<ModelId> find_standard(const Authority& authority) {
  for (const ModelId model : authority.listed_models()) {
    if (can_fight(authority.world(), model)) return model;
  }
  return std::nullopt;
}

}  // namespace

DerbyMode::DerbyMode(const Venue& venue, const DerbySettings& settings)
    : venue_(venue),
      world_(venue.authority.world()),
      settings_(settings),
      arena_(world_.level().arena_or_default()) {
  const std::optional<ModelId> standard = find_standard(venue.authority);
  if (!standard) {
    throw InputError("a derby needs a land vehicle with a [damage] table, and none is on offer");
  }
  standard_ = *standard;
  const std::size_t opponents = venue.opponents.all().size();
  const std::size_t room =
      starting_places(arena_, opponents, world_.outline(standard_).radius).size();
  if (room < opponents) {
    throw InputError(fmt::format(
        "--ai: an arena with a radius of {} m has room for {} vehicles of this size, and not {}",
        arena_.radius, room, opponents));
  }
}

void DerbyMode::update() {
  standard_ = find_standard(venue_.authority).value_or(standard_);
  const std::vector<DerbyPlace> drivers = find_drivers();
  const auto is_new = [&](const DerbyPlace& driver) {
    return !claims(driver.vehicle) && !left_out_.contains(driver.vehicle);
  };
  const auto is_new_player = [&](const DerbyPlace& each) { return !each.ai && is_new(each); };
  // Nobody minds if a derby among opponents alone is cut short for a player.
  const bool among_ai =
      std::ranges::all_of(fighters_, [](const Fighter& each) { return each.place.ai; });
  const bool is_due =
      status_.phase == RacePhase::kWaiting ||
      (status_.phase == RacePhase::kResults && world_.tick() >= status_.end) ||
      (status_.phase == RacePhase::kCountdown && std::ranges::any_of(drivers, is_new)) ||
      (status_.phase == RacePhase::kRunning && among_ai &&
       std::ranges::any_of(drivers, is_new_player));
  if (is_due) {
    begin_derby(drivers);
  } else if (status_.phase == RacePhase::kCountdown && world_.tick() >= status_.start) {
    status_.phase = RacePhase::kRunning;
  } else if (status_.phase == RacePhase::kRunning) {
    for (Fighter& fighter : fighters_) watch(fighter);
    if (status_.running <= 1 || world_.tick() >= status_.end) show_results();
  }
  if (status_.phase == RacePhase::kCountdown || status_.phase == RacePhase::kRunning)
    guard_the_arena();
  publish();
}

void DerbyMode::end() {
  release_outsiders();
  if (status_.phase == RacePhase::kRunning) record(false);
  for (const Fighter& fighter : fighters_) {
    venue_.authority.hold(fighter.place.vehicle, 0);
    venue_.authority.apply(Repair{fighter.place.vehicle});
  }
  fighters_.clear();
  status_ = {};
  publish();
}

void DerbyMode::instruct(Driver& driver, const Opponent& /*opponent*/) { driver.brawl(); }

bool DerbyMode::admits(ModelId model) const {
  const VehicleParams& params = world_.params(model);
  const VehicleParams& standard = world_.params(standard_);
  return can_fight(world_, model) && params.body.mass_kg <= kWeightClass * standard.body.mass_kg &&
         (has_gun(standard) || !has_gun(params)) && (!standard.arms.empty() || params.arms.empty());
}

std::optional<std::uint32_t> DerbyMode::reserved_for(VehicleId vehicle) const {
  const auto found =
      std::ranges::find(fighters_, vehicle, [](const Fighter& each) { return each.place.vehicle; });
  return found != fighters_.end() ? std::optional(found->player) : std::nullopt;
}

// Nobody from outside may settle it, but loose things count, whoever threw them.
bool DerbyMode::lets_harm(VehicleId by, VehicleId victim) const {
  const VehicleState* striker = world_.find(by);
  return !claims(victim) || claims(by) ||
         (striker != nullptr && seats_of(world_.params(striker->model)).empty());
}

// Opponents and then players who are at the wheel of a vehicle that can take part.
std::vector<DerbyPlace> DerbyMode::find_drivers() {
  std::vector<DerbyPlace> drivers;
  for (const Opponent& opponent : venue_.opponents.all()) {
    const VehicleState* vehicle = world_.find(opponent.vehicle);
    if (opponent.at_wheel && vehicle != nullptr && admits(vehicle->model)) {
      drivers.push_back({opponent.name, true, opponent.vehicle});
    }
  }
  std::map<std::uint32_t, VehicleId> unfit;
  for (const RosterEntry& player : venue_.authority.players()) {
    const VehicleState* vehicle = world_.find(player.vehicle);
    if (player.presence != Presence::kHere || vehicle == nullptr) continue;
    if (!admits(vehicle->model)) {
      unfit.emplace(player.player, player.vehicle);
      if (turned_away_[player.player] == player.vehicle) continue;
      venue_.authority.send(player.player, Chat{"", objection_to(vehicle->model)});
    } else if (venue_.authority.driver_of(vehicle->id) == player.player) {
      drivers.push_back({player.name, false, player.vehicle});
    }
  }
  turned_away_ = std::move(unfit);
  return drivers;
}

std::string DerbyMode::objection_to(ModelId model) const {
  if (!can_fight(world_, model))
    return "This vehicle cannot enter a derby, which is for land vehicles that take damage.";
  return fmt::format("This vehicle is too heavy or too well armed for a derby against the {}.",
                     world_.params(standard_).name);
}

// Returns a place for each entrant that is left. If the arena is too small for all, those who sat
// out the last derby go first, and then players.
std::vector<Placement> DerbyMode::allot_places(std::vector<DerbyPlace>& entrants) {
  double radius = 0;
  for (const DerbyPlace& entrant : entrants)
    radius = std::max(radius, world_.outline(world_.find(entrant.vehicle)->model).radius);
  std::vector<Placement> places = starting_places(arena_, entrants.size(), radius);
  if (places.size() < entrants.size()) {
    std::ranges::stable_sort(entrants, {}, [&](const DerbyPlace& each) {
      return std::pair(!sat_out_.contains(each.vehicle), each.ai);
    });
  }
  left_out_.clear();
  for (; entrants.size() > places.size(); entrants.pop_back()) {
    const VehicleId vehicle = entrants.back().vehicle;
    left_out_.insert(vehicle);
    venue_.authority.send(
        venue_.authority.driver_of(vehicle),
        Chat{"", "The arena is full. Those who wait go first in the next derby."});
  }
  return places;
}

void DerbyMode::begin_derby(std::vector<DerbyPlace> entrants) {
  Authority& authority = venue_.authority;
  // One who joins during the countdown does not start it again.
  const bool is_counting = status_.phase == RacePhase::kCountdown;
  if (status_.phase == RacePhase::kRunning) record(false);
  for (const Fighter& fighter : fighters_) authority.apply(Repair{fighter.place.vehicle});
  fighters_.clear();
  release_outsiders();
  if (entrants.size() < 2) {
    status_ = {.number = status_.number, .phase = RacePhase::kWaiting};
    return;
  }
  if (!is_counting) sat_out_ = left_out_;
  const std::vector<Placement> places = allot_places(entrants);
  const Tick start =
      is_counting ? status_.start : world_.tick() + ticks(settings_.countdown_seconds);
  const auto count = static_cast<std::uint16_t>(entrants.size());
  status_ = {status_.number + (is_counting ? 0 : 1),
             RacePhase::kCountdown,
             start,
             start + ticks(settings_.most_seconds),
             count,
             count};
  venue_.opponents.reseat(*this);
  for (const VehicleId vehicle : left_out_) {
    if (Driver* driver = venue_.chauffeurs.find(vehicle)) driver->hold();
  }
  for (const DerbyPlace& entrant : entrants) {
    const Placement& place = places[fighters_.size()];
    authority.apply(Repair{entrant.vehicle});
    authority.apply(Respawn{entrant.vehicle, place});
    authority.hold(entrant.vehicle, start);
    fighters_.push_back({entrant, authority.driver_of(entrant.vehicle), place.at, start});
  }
  log::info("derby {}: {} in the arena", status_.number, count);
}

// Those who fight stay in, and players' other vehicles stay out.
void DerbyMode::guard_the_arena() {
  Authority& authority = venue_.authority;
  for (Fighter& fighter : fighters_) {
    const VehicleState* vehicle = world_.find(fighter.place.vehicle);
    if (vehicle == nullptr || !needs_placing(world_, vehicle->id)) continue;
    const Placement place = place_in_arena(world_, arena_, *vehicle);
    // A reset is no way to avoid the count.
    fighter.mark = fighter.mark + (place.at - vehicle->body.position.xy());
    authority.apply(Respawn{vehicle->id, place});
  }
  std::set<VehicleId> outsiders = authority.bystanders([&](VehicleId id) { return claims(id); });
  outsiders.insert(left_out_.begin(), left_out_.end());
  for (const VehicleId id : outsiders) {
    const VehicleState* vehicle = world_.find(id);
    if (vehicle == nullptr || held_outsiders_.contains(id)) continue;
    const Outline& outline = world_.outline(vehicle->model);
    if (outline.anchored || !reaches_into(arena_, outline, vehicle->body.position.xy())) continue;
    const Placement place = place_away_from_arena(world_, arena_, *vehicle);
    authority.apply(Respawn{id, place});
    if (!reaches_into(arena_, outline, place.at)) continue;
    authority.hold(id, status_.end);
    held_outsiders_.insert(id);
  }
}

void DerbyMode::release_outsiders() {
  for (const VehicleId id : std::exchange(held_outsiders_, {})) venue_.authority.hold(id, 0);
}

void DerbyMode::watch(Fighter& fighter) {
  DerbyPlace& place = fighter.place;
  if (place.out_at) return;
  const VehicleState* vehicle = world_.find(place.vehicle);
  if (vehicle != nullptr) {
    const Vec2 at = vehicle->body.position.xy();
    if (length(at - fighter.mark) > kMakingWay && arena_.holds(at)) {
      fighter.mark = at;
      fighter.marked_at = world_.tick();
    }
    if (world_.tick() > fighter.marked_at + ticks(kCountOut)) {
      venue_.authority.apply(Wreck{place.vehicle, kNoVehicle, WreckCause::kCountedOut});
    }
    place.damage = vehicle->condition ? vehicle->condition->damage_share() : 0;
    if (!vehicle->is_wrecked()) return;
    place.cause = vehicle->condition->wreck->cause;
  }
  place.out_at = static_cast<double>(world_.tick() - status_.start) * world_.tick_seconds();
  --status_.running;
  if (Driver* driver = venue_.chauffeurs.find(place.vehicle)) driver->hold();
  log::info("derby {}: {} is out after {:.1f} s", status_.number, place.name, *place.out_at);
}

void DerbyMode::show_results() {
  record(true);
  release_outsiders();
  const DerbyPlace& winner = venue_.record.derbies.back().places.front();
  status_.phase = RacePhase::kResults;
  status_.winner = winner.name;
  status_.end = world_.tick() + ticks(settings_.results_seconds);
  if (Driver* driver = venue_.chauffeurs.find(winner.vehicle)) driver->hold();
  log::info("derby {}: {} wins", status_.number, winner.name);
}

// Whoever lasted longer is ahead, and then whoever has less damage.
void DerbyMode::record(bool complete) {
  DerbyResult result{status_.number, complete};
  for (const Fighter& fighter : fighters_) result.places.push_back(fighter.place);
  std::ranges::stable_sort(result.places, {}, [](const DerbyPlace& place) {
    return std::tuple(-place.out_at.value_or(Box::kFar), place.damage);
  });
  venue_.record.add(std::move(result));
}

void DerbyMode::publish() {
  if (std::exchange(published_, status_) != status_) return venue_.authority.broadcast(status_);
  for (const std::uint32_t player : venue_.authority.arrivals())
    venue_.authority.send(player, status_);
}

Tick DerbyMode::ticks(double seconds) const { return std::llround(seconds * world_.tick_rate()); }

}  // namespace switchback
