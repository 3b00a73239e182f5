// A level's trees, rocks and grass as mesh instances. Only cells near the eye are generated.
#pragma once

#include <array>
#include <functional>
#include <map>
#include <vector>

#include "client/desktop/scene/scene.h"
#include "client/desktop/vegetation/plant_scatter.h"

namespace switchback::desktop {

class Vegetation {
 public:
  // The level outlives this.
  Vegetation(const Level& level, const VegetationDetail& detail);

  // Generates the cells that have come into range, and forgets those far behind.
  void move_to(const Vec3& eye);
  // Appends the layer's plants from each cell whose bounds are `wanted`, nearest cell first.
  void add_instances(PlantLayer layer, const std::function<bool(const Box&)>& wanted,
                     std::vector<MeshInstance>& instances) const;
  std::size_t cell_count() const { return cells_.size(); }

 private:
  struct CellPlants {
    std::vector<Plant> plants;
    Box bounds;
  };

  double range_of(PlantLayer layer) const {
    return detail_.ranges[static_cast<std::size_t>(layer)];
  }
  // Over the ground, from the eye to the cell's nearest point.
  double gap_to(const PlantCell& cell) const;
  void add_instance(const Plant& plant, double range, std::vector<MeshInstance>& instances) const;

  VegetationDetail detail_;
  PlantScatter scatter_;
  std::array<std::array<SharedMesh, 2>, kSpeciesCount> meshes_;  // fine, then coarse
  std::map<PlantCell, CellPlants> cells_;
  Vec3 eye_;
};

}  // namespace switchback::desktop
