#include "server/modes/salvage/round.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "server/authority/authority.h"

namespace switchback {
namespace {

constexpr double kSafeAroundHome = 15;  // m

std::uint8_t percent(double share) { return static_cast<std::uint8_t>(100 * saturate(share)); }

}  // namespace

SalvageRound::SalvageRound(Authority& authority, Theater& theater, Difficulty difficulty,
                           std::uint64_t seed)
    : authority_(authority),
      world_(authority.world()),
      plan_(*world_.level().salvage),
      manifest_(authority, plan_),
      revival_(authority),
      squad_(theater, difficulty, seed),
      team_(authority, theater, manifest_, revival_, ~seed) {
  Random random(seed + 1);
  for (const Beat& beat : plan_.patrols) post_patrol(beat, random);
}

// Anywhere on its beat, so that no two rounds are alike.
void SalvageRound::post_patrol(const Beat& beat, Random& random) {
  Beat own = beat;
  std::ranges::rotate(own.points, own.points.begin() +
                                      static_cast<std::ptrdiff_t>(random.below(own.points.size())));
  const Vec2 leg = own.points[1] - own.points[0];
  const VehicleId id = authority_.spawn(
      *authority_.level_model(beat.vehicle),
      Placement{own.points[0] + leg * random.between(0, 0.8), std::atan2(leg.y, leg.x)});
  guards_.push_back(id);
  authority_.park(id);
  authority_.list_driver(id, fmt::format("Patrol {}", guards_.size()));
  squad_.add(id, own);
}

SalvageNews SalvageRound::update(const Muster& muster) {
  const SalvageNews news{manifest_.update(muster), revival_.update(muster.crew)};
  for (const VehicleId id : guards_) {
    if (!is_patrol(id) || !authority_.player_drives(id)) continue;
    squad_.remove(id);
    authority_.list_driver(id, "");
  }
  squad_.update(intruders(muster),
                [&](VehicleId id, const Input& input) { authority_.drive(id, input); });
  for (const RadioCall& call : squad_.calls()) authority_.broadcast(call);
  const std::vector<Threat> known = threats();
  team_.update(muster, known);
  return news;
}

// Until they attack, patrols look only for players and captains, so that no teammate gives a player
// away.
std::vector<const VehicleState*> SalvageRound::intruders(const Muster& muster) const {
  const bool attacks =
      std::ranges::count(squad_.patrols(), PatrolTask::kAttacking, &Patrol::task) > 0;
  std::vector<const VehicleState*> found;
  for (const VehicleId id : muster.crew) {
    if (!attacks && muster.teammates.contains(id) && std::ranges::count(team_.captains(), id) == 0)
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
        {vehicle->id, patrol.suspicion().alertness(), patrol.sight(squad_.temper()).range});
  }
  return found;
}

std::vector<VehicleId> SalvageRound::clear() {
  manifest_.clear();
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

void SalvageRound::describe(const Muster& muster, SalvageStatus& status) const {
  status.searching = squad_.temper().searching;
  status.cargo = manifest_.status();
  status.patrols.clear();
  for (const Patrol& patrol : squad_.patrols()) {
    status.patrols.push_back(
        {patrol.vehicle(), patrol.suspicion().alertness(), percent(patrol.suspicion().value())});
  }
  status.wrecks.clear();
  const auto add = [&](VehicleId id, bool of_crew) {
    const VehicleState* wreck = world_.find(id);
    if (wreck == nullptr || !wreck->is_wrecked() ||
        status.wrecks.size() == SalvageStatus::kMaxWrecks ||
        std::ranges::count(status.wrecks, id, &WreckStatus::vehicle) > 0) {
      return;
    }
    status.wrecks.push_back({id, map_point(place_of(*wreck)), of_crew, squad_.has_found(id),
                             percent(revival_.progress(id))});
  };
  for (const VehicleId id : muster.crew) add(id, true);
  for (const VehicleId id : squad_.found_wrecks()) add(id, false);
}

}  // namespace switchback
