#include "server/modes/derby/derby_mode.h"

#include <algorithm>
#include <cmath>
#include <tuple>

#include "common/core/log.h"
#include "common/core/scalar.h"
#include "common/vehicle/vehicle_params.h"
#include "server/authority/authority.h"
#include "server/modes/chauffeurs.h"
#include "server/modes/opponents.h"

namespace switchback {
namespace {

constexpr double kMakingWay = 8;     // m
constexpr double kCountOut = 25;     // s without that
constexpr double kStartRing = 0.8;   // of the arena's radius
constexpr double kStartSpacing = 2;  // radii of a vehicle

// Evenly around the arena and facing its middle. Those who do not fit start in a ring farther in.
Placement starting_place(const Arena& arena, std::size_t index, std::size_t count, double room) {
  double radius = kStartRing * arena.radius;
  const auto fitting = [&] { return static_cast<std::size_t>(2 * kPi * radius / room); };
  for (; count > fitting() && radius > 2 * room; radius -= room) {
    if (index < fitting()) {
      count = fitting();
      break;
    }
    index -= fitting();
    count -= fitting();
  }
  const double angle = 2 * kPi * static_cast<double>(index) / static_cast<double>(count);
  return {arena.center + Vec2{std::cos(angle), std::sin(angle)} * radius, wrap_angle(angle + kPi)};
}

}  // namespace

DerbyMode::DerbyMode(const Venue& venue, const DerbySettings& settings)
    : venue_(venue),
      world_(venue.authority.world()),
      settings_(settings),
      arena_(world_.level().arena_or_default()) {
  const std::vector<ModelId> models = venue.authority.listed_models();
  if (std::ranges::none_of(models, [&](ModelId model) { return admits(model); })) {
    throw InputError("a derby needs a land vehicle with a [damage] table, and none is on offer");
  }
}

void DerbyMode::update() {
  const std::vector<DerbyPlace> drivers = find_drivers();
  const auto is_new = [&](const DerbyPlace& driver) { return !claims(driver.vehicle); };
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
  publish();
}

void DerbyMode::end() {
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
  const Outline& outline = world_.outline(model);
  return world_.params(model).damage && outline.top_speed > 0 &&
         (outline.habitat == Habitat::kLand || outline.habitat == Habitat::kLandAndWater);
}

bool DerbyMode::claims(VehicleId vehicle) const {
  return std::ranges::any_of(fighters_,
                             [&](const Fighter& each) { return each.place.vehicle == vehicle; });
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
      venue_.authority.send(
          player.player,
          Chat{"",
               "This vehicle cannot enter a derby, which is for land vehicles that take damage."});
    } else if (venue_.authority.driver_of(vehicle->id) == player.player) {
      drivers.push_back({player.name, false, player.vehicle});
    }
  }
  turned_away_ = std::move(unfit);
  return drivers;
}

void DerbyMode::begin_derby(const std::vector<DerbyPlace>& entrants) {
  Authority& authority = venue_.authority;
  // One who joins during the countdown does not start it again.
  const bool is_counting = status_.phase == RacePhase::kCountdown;
  if (status_.phase == RacePhase::kRunning) record(false);
  for (const Fighter& fighter : fighters_) authority.apply(Repair{fighter.place.vehicle});
  fighters_.clear();
  if (entrants.size() < 2) {
    status_ = {.number = status_.number, .phase = RacePhase::kWaiting};
    return;
  }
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
  double room = 0;
  for (const DerbyPlace& entrant : entrants) {
    room =
        std::max(room, kStartSpacing * world_.outline(world_.find(entrant.vehicle)->model).radius);
  }
  for (const DerbyPlace& entrant : entrants) {
    const Placement place = starting_place(arena_, fighters_.size(), entrants.size(), room);
    authority.apply(Repair{entrant.vehicle});
    authority.apply(Respawn{entrant.vehicle, place});
    authority.hold(entrant.vehicle, start);
    fighters_.push_back({entrant, place.at, start});
  }
  log::info("derby {}: {} in the arena", status_.number, count);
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
