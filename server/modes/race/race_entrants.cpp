// Who is in a race, and where their vehicles are put.
#include <algorithm>

#include <set>
#include "common/platform/log.h"
#include "common/vehicle/vehicle_params.h"
#include "server/modes/race/placement.h"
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

std::vector<Entrant> RaceMode::find_drivers() {
  return entrants_.find(context_, *this, [&](const Entrant& player) {
    const VehicleState& vehicle = *world_.find(player.vehicle);
    context_.say(of_player(player.player), {obstacle_to_racing(world_, vehicle.model)});
    put_aside(vehicle);
  });
}

// A player who only steps out, or whose connection is lost, stays in.
void RaceMode::retire_leavers() {
  if (!rounds_.is_under_way()) return;
  Authority& authority = context_.authority;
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
    log::info("race {}: {} retires", rounds_.status().number, racer.name);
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

void RaceMode::line_up(const std::vector<Entrant>& entrants) {
  std::set<VehicleId> leaving;
  for (const Entrant& entrant : entrants) leaving.insert(entrant.vehicle);
  for (const VehicleState& vehicle : world_.state().vehicles) {
    if (leaving.contains(vehicle.tow.tug) && !leaving.contains(vehicle.id)) put_aside(vehicle);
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

void RaceMode::return_strays() {
  if (!rounds_.is_under_way()) return;
  for (Racer& racer : race_.racers()) {
    const VehicleState* vehicle = world_.find(racer.vehicle);
    // An opponent follows the route, and would not turn back for a checkpoint.
    const bool lost = racer.counter.missed_checkpoint() && (racer.player == 0 || is_parked(racer));
    const bool oncoming =
        racer.player != 0 && rounds_.seconds() > racer.right_way_at + kLongestWrongWay;
    if (racer.finished_at || !(lost || oncoming || context_.needs_placing(racer.vehicle))) continue;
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
void RaceMode::clear_the_finish() {
  if (track_->closed() || rounds_.phase() != RoundPhase::kRunning) return;
  for (const Racer& racer : race_.racers()) {
    if (!racer.finished_at || rounds_.seconds() < *racer.finished_at + kRunOutTime) continue;
    const VehicleState* vehicle = world_.find(racer.vehicle);
    if (vehicle == nullptr || context_.authority.is_held(racer.vehicle)) continue;
    put_aside(*vehicle);
    context_.authority.hold(racer.vehicle, world_.tick() + context_.ticks(kAnyRace));
  }
}

// Of players' vehicles that are not in the race, and of those who have parked in it.
void RaceMode::clear_the_track() {
  if (!rounds_.is_under_way() || world_.tick() % context_.ticks(kTrackInspection) != 0) return;
  const std::set<VehicleId> bystanders =
      context_.authority.bystanders([&](VehicleId id) { return race_.find(id) != nullptr; });
  for (const VehicleState& vehicle : world_.state().vehicles) {
    const Racer* racer = race_.find(vehicle.id);
    if (racer != nullptr ? !is_parked(*racer) : !bystanders.contains(vehicle.id)) continue;
    const Vec3& at = vehicle.body.position;
    if (at.z < world_.ground_height(under(at)).value_or(at.z) + kOverflight) put_aside(vehicle);
  }
}

bool RaceMode::is_parked(const Racer& racer) const {
  return racer.player != 0 && rounds_.seconds() > racer.moved_at + kLongestParked;
}

void RaceMode::put_aside(const VehicleState& vehicle) {
  if (const auto place = place_aside(world_, *track_, vehicle)) {
    context_.authority.apply(Respawn{vehicle.id, *place});
  }
}

}  // namespace switchback
