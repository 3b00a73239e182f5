// What the crews and patrols of one world share: its maps.
#pragma once

#include <map>
#include <memory>

#include "common/ai/navigation/navigation.h"
#include "server/modes/salvage/tactics/posts.h"

namespace switchback {

class Atlas;

class TacticalMap {
 public:
  // The world outlives it.
  TacticalMap(const World& world, std::shared_ptr<const Atlas> atlas,
              std::shared_ptr<Navigation> navigation);

  const World& world() const { return world_; }
  const std::shared_ptr<const Atlas>& atlas() const { return atlas_; }
  Navigation& navigation() { return *navigation_; }
  PostMap& posts_for(const VehicleState& vehicle);

  Vec3 ground_under(const VehicleState& vehicle) const;
  double radius_of(const VehicleState& vehicle) const { return world_.spec(vehicle.model).radius; }

 private:
  const World& world_;
  std::shared_ptr<const Atlas> atlas_;
  std::shared_ptr<Navigation> navigation_;
  std::map<const NavMesh*, PostMap> maps_;
  std::map<ModelId, PostMap*> by_model_;
};

inline Vec2 place_of(const VehicleState& vehicle) { return vehicle.body.position.xy(); }

// Null if the vehicle is gone, or if it is a wreck.
inline const VehicleState* find_running(const World& world, VehicleId id) {
  const VehicleState* vehicle = world.find(id);
  return vehicle != nullptr && !vehicle->is_wrecked() ? vehicle : nullptr;
}

// Null unless the vehicle is there, as a wreck.
inline const VehicleState* find_wreck(const World& world, VehicleId id) {
  const VehicleState* vehicle = world.find(id);
  return vehicle != nullptr && vehicle->is_wrecked() ? vehicle : nullptr;
}

}  // namespace switchback
