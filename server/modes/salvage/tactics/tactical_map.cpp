#include "server/modes/salvage/tactics/tactical_map.h"

#include <utility>

#include "common/ai/atlas.h"

namespace switchback {

TacticalMap::TacticalMap(const World& world, std::shared_ptr<const Atlas> atlas,
                         std::shared_ptr<Navigation> navigation)
    : world_(world), atlas_(std::move(atlas)), navigation_(std::move(navigation)) {}

PostMap& TacticalMap::posts_for(const VehicleState& vehicle) {
  PostMap*& map = by_model_[vehicle.model];
  if (map == nullptr) {
    // A reload can turn it into something that cannot move by itself.
    NavAgent agent =
        nav_agent_of(world_.params(vehicle.model), world_.spec(vehicle.model)).value_or(NavAgent{});
    if (agent.domain == MovementDomain::kAir) agent = {};
    NavMesh& mesh = navigation_->mesh_for(agent);
    map = &maps_.try_emplace(&mesh, world_, mesh).first->second;
  }
  return *map;
}

Vec3 TacticalMap::ground_under(const VehicleState& vehicle) const {
  const Vec3& at = vehicle.body.position;
  return {at.x, at.y, atlas_->ground_under(world_.level(), at).height};
}

}  // namespace switchback
