#include "server/modes/teams.h"

#include <fmt/core.h>

#include <algorithm>

#include "common/content/text/text_file.h"
#include "common/core/error.h"
#include "common/core/scalar.h"

namespace switchback {

void Teams::add(const std::string& name, const Vec3& paint) {
  if (teams_.size() == kMaxTeams)
    throw InputError(fmt::format("there are at most {} teams", kMaxTeams));
  if (std::ranges::count(teams_, name, &Team::name) > 0)
    throw InputError("there is already a team " + in_quotes(name));
  teams_.push_back({name, paint});
}

Teams::Team& Teams::find(const std::string& name) {
  const auto found = std::ranges::find(teams_, name, &Team::name);
  if (found == teams_.end()) throw InputError("there is no team " + in_quotes(name));
  return *found;
}

std::string Teams::join(VehicleId vehicle, const std::optional<std::string>& name) {
  if (teams_.empty()) throw InputError("there are no teams");
  if (name) find(*name);
  leave(vehicle);
  const auto size = [](const Team& each) { return each.members.size(); };
  Team& team = name ? find(*name) : *std::ranges::min_element(teams_, {}, size);
  team.members.push_back(vehicle);
  context_.values.set(of_vehicle(vehicle), "team", team.name);
  context_.values.put(of_vehicle(vehicle), hud::Paint{team.paint});
  return team.name;
}

void Teams::leave(VehicleId vehicle) {
  for (Team& team : teams_) {
    if (std::erase(team.members, vehicle) == 0) continue;
    context_.values.set(of_vehicle(vehicle), "team", {});
    context_.values.set(of_vehicle(vehicle), hud::Paint::kName, {});
  }
}

void Teams::drop_missing() {
  for (Team& team : teams_)
    std::erase_if(team.members, [&](VehicleId id) { return context_.world.find(id) == nullptr; });
}

std::optional<std::string> Teams::team_of(VehicleId vehicle) const {
  for (const Team& team : teams_) {
    if (std::ranges::count(team.members, vehicle) > 0) return team.name;
  }
  return std::nullopt;
}

std::optional<Placement> Teams::spawn_point(VehicleId vehicle) {
  const std::optional<std::string> name = team_of(vehicle);
  if (!name) return std::nullopt;
  std::vector<const SpawnPoint*> own;
  for (const SpawnPoint& spawn : context_.world.level().spawns) {
    if (spawn.team == name) own.push_back(&spawn);
  }
  if (own.empty()) return std::nullopt;
  const std::vector<VehicleId>& all = find(*name).members;
  const SpawnPoint& spawn =
      *own[static_cast<std::size_t>(std::ranges::find(all, vehicle) - all.begin()) % own.size()];
  return Placement{spawn.at, wrap_angle(radians(spawn.heading_deg))};
}

}  // namespace switchback
