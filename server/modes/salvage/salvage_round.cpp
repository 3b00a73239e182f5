#include "server/modes/salvage/salvage_round.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "server/authority/authority.h"

namespace switchback {
namespace {

constexpr double kSafeAroundHome = 15;  // m

}  // namespace

SalvageRound::SalvageRound(const ModeContext& context, const SalvagePlan& plan, TacticalMap& tactical_map, Difficulty difficulty,
                           std::uint64_t seed)
    : context_(context), authority_(context.authority),
      world_(context.world),
      plan_(plan),
      cargo_tracker_(authority_, plan_),
      revival_(authority_),
      squad_(tactical_map, difficulty, seed),
      team_(context, plan, tactical_map, cargo_tracker_, revival_, ~seed) {
  Random random(seed + 1);
  for (const PatrolRoute& patrol_route : plan_.patrols) post_patrol(patrol_route, random);
}

// Anywhere on its route, so that no two rounds are alike.
void SalvageRound::post_patrol(const PatrolRoute& patrol_route, Random& random) {
  PatrolRoute own = patrol_route;
  std::ranges::rotate(own.points, own.points.begin() +
                                      static_cast<std::ptrdiff_t>(random.below(own.points.size())));
  const Vec2 leg = own.points[1] - own.points[0];
  const VehicleId id = authority_.spawn(
      *authority_.level_model(patrol_route.vehicle),
      Placement{own.points[0] + leg * random.between(0, 0.8), std::atan2(leg.y, leg.x)});
  guards_.push_back(id);
  authority_.park(id);
  authority_.list_driver(id, fmt::format("Patrol {}", guards_.size()));
  squad_.add(id, own);
}

SalvageEvents SalvageRound::update(const CrewRoster& roster) {
  const SalvageEvents events{cargo_tracker_.update(roster), revival_.update(roster.crew)};
  for (const VehicleId id : guards_) {
    if (!is_patrol(id) || !authority_.player_drives(id)) continue;
    squad_.remove(id);
    authority_.list_driver(id, "");
  }
  squad_.update(intruders(roster),
                [&](VehicleId id, const Input& input) { authority_.drive(id, input); });
  for (const RadioCall& call : squad_.calls()) say_on_radio(context_, call);
  const std::vector<Threat> known = threats();
  team_.update(roster, known);
  return events;
}

// Until they attack, patrols look only for players and captains, so that no teammate gives a player
// away.
std::vector<const VehicleState*> SalvageRound::intruders(const CrewRoster& roster) const {
  const bool attacks =
      std::ranges::count(squad_.patrols(), PatrolTask::kAttacking, &Patrol::task) > 0;
  std::vector<const VehicleState*> found;
  for (const VehicleId id : roster.crew) {
    if (!attacks && roster.teammates.contains(id) && std::ranges::count(team_.captains(), id) == 0)
      continue;
    const VehicleState* vehicle = world_.find(id);
    if (vehicle == nullptr || vehicle->is_wrecked()) continue;
    if (plan_.home.depth_at(place_of(*vehicle)) < -kSafeAroundHome) found.push_back(vehicle);
  }
  return found;
}

std::vector<Threat> SalvageRound::threats() const {
  std::vector<Threat> found;
  for (const Patrol& patrol : squad_.patrols()) {
    const VehicleState* vehicle = world_.find(patrol.vehicle());
    if (vehicle == nullptr || vehicle->is_wrecked()) continue;
    found.push_back(
        {vehicle->id, patrol.suspicion().alertness(), patrol.sight(squad_.squad_state()).range});
  }
  return found;
}

std::vector<VehicleId> SalvageRound::clear() {
  cargo_tracker_.clear();
  revival_.clear();
  for (const VehicleId id : guards_) {
    authority_.list_driver(id, "");
    authority_.park(id);
  }
  return guards_;
}

bool SalvageRound::is_patrol(VehicleId vehicle) const {
  return std::ranges::count(squad_.patrols(), vehicle, &Patrol::vehicle) > 0;
}

std::ptrdiff_t SalvageRound::patrol_number(VehicleId vehicle) const {
  return std::ranges::find(guards_, vehicle) - guards_.begin() + 1;
}

}  // namespace switchback
