// Who is in a race, and where their vehicles are put.
#include <algorithm>

#include "common/core/log.h"
#include "common/vehicle/vehicle_params.h"
#include "server/authority/authority.h"
#include "server/modes/opponents.h"
#include "server/modes/race/placing.h"
#include "server/modes/race/race_mode.h"

namespace switchback {
namespace {

constexpr double kRunOutTime = 3;          // s past the finish of an open course
constexpr double kAnyRace = 1e6;           // s
constexpr double kLongestParked = 20;      // s on the track
constexpr double kLongestWrongWay = 8;     // s
constexpr double kTrackInspection = 0.25;  // s from one to the next
constexpr double kOverflight = 10;         // m above the ground

}  // namespace

// Opponents and then players who are at the wheel of a vehicle that can race.
std::vector<Entrant> RaceMode::find_drivers() {
  std::vector<Entrant> drivers;
  for (const Opponent& opponent : venue_.opponents.all()) {
    if (opponent.at_wheel && admits(world_.find(opponent.vehicle)->model)) {
      drivers.push_back({opponent.vehicle, 0, opponent.name});
    }
  }
  std::map<std::uint32_t, VehicleId> unfit;
  for (const RosterEntry& player : venue_.authority.players()) {
    const VehicleState* vehicle = world_.find(player.vehicle);
    if (player.presence != Presence::kHere || vehicle == nullptr) continue;
    const Entrant entrant{player.vehicle, player.player, player.name};
    if (admits(vehicle->model)) {
      if (venue_.authority.driver_of(vehicle->id) == player.player) drivers.push_back(entrant);
      continue;
    }
    unfit.emplace(player.player, player.vehicle);
    if (turned_away_[player.player] != player.vehicle) turn_away(entrant);
  }
  turned_away_ = std::move(unfit);
  return drivers;
}

void RaceMode::turn_away(const Entrant& player) {
  const VehicleState& vehicle = *world_.find(player.vehicle);
  const std::string text =
      "This vehicle cannot race: " + objection_to_racing(world_, vehicle.model).value_or("") + ".";
  venue_.authority.send(player.player, Chat{"", text});
  put_aside(vehicle);
}

// A player who only steps out, or whose connection is lost, stays in.
void RaceMode::retire_leavers() {
  if (!is_under_way()) return;
  Authority& authority = venue_.authority;
  std::map<std::uint32_t, VehicleId> wheels;  // of every player, though it may have none
  for (const RosterEntry& player : authority.players()) {
    const bool drives = authority.driver_of(player.vehicle) == player.player;
    wheels.emplace(player.player, drives ? player.vehicle : kNoVehicle);
  }
  std::vector<VehicleId> leavers;
  for (const Racer& racer : race_.racers()) {
    const auto wheel = wheels.find(racer.player);
    const bool drives = wheel != wheels.end() && wheel->second == racer.vehicle;
    const bool waits = racer.player == 0 || (wheel != wheels.end() && wheel->second == kNoVehicle);
    const bool stays = world_.find(racer.vehicle) != nullptr &&
                       (drives || (waits && !authority.player_drives(racer.vehicle)));
    if (stays || racer.finished_at) continue;
    log::info("race {}: {} retires", status_.number, racer.name);
    leavers.push_back(racer.vehicle);
  }
  for (const VehicleId vehicle : leavers) {
    race_.retire(vehicle);
    authority.hold(vehicle, 0);
    if (const VehicleState* left = world_.find(vehicle)) put_aside(*left);
  }
}

void RaceMode::admit_newcomers() {
  std::vector<Entrant> newcomers = find_drivers();
  std::set<VehicleId> entered;
  for (const Racer& racer : race_.racers()) entered.insert(racer.vehicle);
  std::erase_if(newcomers, [&](const Entrant& each) { return entered.contains(each.vehicle); });
  if (newcomers.empty() || status_.phase == RacePhase::kResults) return;

  // Nobody minds if a race among opponents alone is cut short for a player.
  const bool first_player = newcomers.back().player != 0 && !race_.has_player();
  if (status_.phase == RacePhase::kWaiting || first_player) {
    begin_race();
  } else if (!race_.has_winner()) {
    line_up(newcomers);
    for (const Entrant& each : newcomers)
      log::info("race {}: {} enters", status_.number, each.name);
  }
}

void RaceMode::line_up(const std::vector<Entrant>& entrants) {
  std::set<VehicleId> leaving;
  for (const Entrant& entrant : entrants) leaving.insert(entrant.vehicle);
  for (const VehicleState& vehicle : world_.state().vehicles) {
    if (leaving.contains(vehicle.tow.tug) && !leaving.contains(vehicle.id)) put_aside(vehicle);
  }
  Grid grid(world_, *track_, race_.racers().size());
  for (const Entrant& entrant : entrants) {
    const VehicleState& vehicle = *world_.find(entrant.vehicle);
    if (vehicle.condition) venue_.authority.apply(Repair{vehicle.id});
    venue_.authority.apply(Respawn{vehicle.id, grid.take(vehicle, leaving)});
    venue_.authority.hold(vehicle.id, status_.start);
    leaving.erase(vehicle.id);
    race_.enter(entrant, vehicle, race_time());
  }
}

void RaceMode::return_strays() {
  if (!is_under_way()) return;
  for (Racer& racer : race_.racers()) {
    const VehicleState* vehicle = world_.find(racer.vehicle);
    // An opponent follows the route, and would not turn back for a checkpoint.
    const bool lost = racer.counter.missed_checkpoint() && (racer.player == 0 || is_parked(racer));
    const bool oncoming = racer.player != 0 && race_time() > racer.right_way_at + kLongestWrongWay;
    if (racer.finished_at || !(lost || oncoming || needs_placing(world_, racer.vehicle))) continue;
    const Placement place =
        status_.phase == RacePhase::kCountdown
            ? Placement{under(vehicle->body.position), heading(vehicle->body.orientation)}
            : place_on_track(world_, *track_, *vehicle, racer.return_station());
    venue_.authority.apply(Respawn{racer.vehicle, place});
    ++racer.resets;
    racer.moved_at = racer.right_way_at = std::max(race_time(), 0.0);
  }
}

// An open route ends soon after its finish line, where those who have finished would block it.
void RaceMode::clear_the_finish() {
  if (track_->closed() || status_.phase != RacePhase::kRunning) return;
  for (const Racer& racer : race_.racers()) {
    if (!racer.finished_at || race_time() < *racer.finished_at + kRunOutTime) continue;
    const VehicleState* vehicle = world_.find(racer.vehicle);
    if (vehicle == nullptr || venue_.authority.is_held(racer.vehicle)) continue;
    put_aside(*vehicle);
    venue_.authority.hold(racer.vehicle, world_.tick() + ticks(kAnyRace));
  }
}

// Of players' vehicles that are not in the race, and of those who have parked in it.
void RaceMode::clear_the_track() {
  if (!is_under_way() || world_.tick() % ticks(kTrackInspection) != 0) return;
  const std::set<VehicleId> bystanders =
      venue_.authority.bystanders([&](VehicleId id) { return race_.find(id) != nullptr; });
  for (const VehicleState& vehicle : world_.state().vehicles) {
    const Racer* racer = race_.find(vehicle.id);
    if (racer != nullptr ? !is_parked(*racer) : !bystanders.contains(vehicle.id)) continue;
    const Vec3& at = vehicle.body.position;
    if (at.z < world_.ground_height(under(at)).value_or(at.z) + kOverflight) put_aside(vehicle);
  }
}

bool RaceMode::is_parked(const Racer& racer) const {
  return racer.player != 0 && race_time() > racer.moved_at + kLongestParked;
}

void RaceMode::put_aside(const VehicleState& vehicle) {
  if (const auto place = place_aside(world_, *track_, vehicle)) {
    venue_.authority.apply(Respawn{vehicle.id, *place});
  }
}

}  // namespace switchback
