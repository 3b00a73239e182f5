#include "client/desktop/hud/tag_places.h"

#include <map>
#include <utility>

namespace switchback::desktop {

std::vector<NameTag> name_tags(const World& world, const VehicleVisuals& visuals,
                               std::span<const PlayerView> players, VehicleId own) {
  constexpr double kClearance = 0.3;  // m
  std::map<VehicleId, std::string> crews;
  for (const PlayerView& player : players) {
    std::string& crew = crews[player.vehicle];
    crew += (crew.empty() ? "" : ", ") + player.name;
  }
  std::vector<NameTag> tags;
  for (auto& [id, crew] : crews) {
    const PosedVehicle* vehicle = visuals.find(id);
    if (vehicle == nullptr || id == own) continue;
    const double roof = world.outline(vehicle->state.model).chassis.max.z;
    tags.push_back({vehicle->state.body.position + kUp * (roof + kClearance), std::move(crew),
                    visuals.paint_of(id)});
  }
  return tags;
}

}  // namespace switchback::desktop
