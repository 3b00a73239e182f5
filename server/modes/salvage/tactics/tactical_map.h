// What the crews and patrols of one world share: its maps.
#pragma once

#include <map>
#include <memory>
#include <optional>
#include <string>

#include "common/ai/navigation/navigation.h"
#include "server/modes/salvage/tactics/posts.h"

namespace switchback {

class DrivingMap;

class TacticalMap {
 public:
  // The world outlives it. See `Navigation` for the folder.
  TacticalMap(const World& world, std::shared_ptr<const DrivingMap> driving_map,
              const std::optional<std::string>& folder = std::nullopt);

  const World& world() const { return world_; }
  const std::shared_ptr<const DrivingMap>& driving_map() const { return driving_map_; }
  Navigation& navigation() { return navigation_; }
  PostMap& posts_for(const VehicleState& vehicle);

  // The ground under a vehicle.
  Vec3 foot_of(const VehicleState& vehicle) const;
  double radius_of(const VehicleState& vehicle) const { return world_.spec(vehicle.model).radius; }

 private:
  const World& world_;
  std::shared_ptr<const DrivingMap> driving_map_;
  Navigation navigation_;
  std::map<const NavMesh*, PostMap> maps_;
  std::map<ModelId, PostMap*> by_model_;
};

inline Vec2 place_of(const VehicleState& vehicle) { return vehicle.body.position.xy(); }

}  // namespace switchback
