#include "client/desktop/scene/crew_tags.h"

#include <map>
#include <utility>

namespace switchback::desktop {

std::vector<CrewTag> crew_tags(const World& world, const Fleet& fleet,
                               std::span<const PlayerView> players, VehicleId own) {
  constexpr double kHeadroom = 0.3;  // m
  std::map<VehicleId, std::string> crews;
  for (const PlayerView& player : players) {
    std::string& crew = crews[player.vehicle];
    crew += (crew.empty() ? "" : ", ") + player.name;
  }
  std::vector<CrewTag> tags;
  for (auto& [id, crew] : crews) {
    const PosedVehicle* vehicle = fleet.find(id);
    if (vehicle == nullptr || id == own) continue;
    const double roof = world.outline(vehicle->state.model).chassis.max.z;
    tags.push_back({vehicle->state.body.position + kUp * (roof + kHeadroom), std::move(crew),
                    fleet.paint_of(id)});
  }
  return tags;
}

}  // namespace switchback::desktop
