#include "server/modes/salvage/tactics/tactical_map.h"

#include <utility>

#include "common/ai/atlas.h"

namespace switchback {

TacticalMap::TacticalMap(const World& world, std::shared_ptr<const Atlas> atlas,
                 const std::optional<std::string>& folder)
    : world_(world), atlas_(std::move(atlas)), navigation_(world.level(), folder) {}

PostMap& TacticalMap::posts_for(const VehicleState& vehicle) {
  PostMap*& map = by_model_[vehicle.model];
  if (map == nullptr) {
    // A reload can turn it into something that has no way of its own.
    Mobility mobility = mobility_of(world_.params(vehicle.model), world_.outline(vehicle.model))
                            .value_or(Mobility{});
    if (mobility.habitat == Habitat::kAir) mobility = {};
    NavMesh& mesh = navigation_.mesh_for(mobility);
    map = &maps_.try_emplace(&mesh, world_, mesh).first->second;
  }
  return *map;
}

Vec3 TacticalMap::foot_of(const VehicleState& vehicle) const {
  const Vec3& at = vehicle.body.position;
  return {at.x, at.y, atlas_->footing(at).height};
}

}  // namespace switchback
