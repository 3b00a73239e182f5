#include "client/desktop/vegetation/vegetation.h"

#include <utility>

namespace switchback::desktop {

Vegetation::Vegetation(const Level& level, const VegetationDetail& detail)
    : detail_(detail), scatter_(level) {
  for (std::size_t i = 0; i < meshes_.size(); ++i) {
    const auto species = static_cast<Species>(i);
    meshes_[i] = {plant_mesh(species, false), plant_mesh(species, true)};
  }
}

double Vegetation::gap_to(const PlantCell& cell) const {
  const double side = layer_spec(cell.layer).cell_side;
  const Vec3 corner = Vec3{1.0 * cell.east, 1.0 * cell.north, 0} * side;
  return distance_to({corner, corner + Vec3{side, side, 0}}, {eye_.x, eye_.y, 0});
}

void Vegetation::move_to(const Vec3& eye) {
  eye_ = eye;
  std::erase_if(cells_, [&](const auto& entry) {
    const PlantCell& cell = entry.first;
    return gap_to(cell) > range_of(cell.layer) + layer_spec(cell.layer).cell_side;
  });
  // Nothing grows out there, and a cell's number must fit an int.
  if (!(length(eye.xy()) < 2 * kMaxLevelSize)) return;
  for (const PlantLayer layer : {PlantLayer::kTrees, PlantLayer::kShrubs, PlantLayer::kGrass}) {
    const double range = range_of(layer);
    const auto count = [&](double meters) {
      return static_cast<int>(std::floor(meters / layer_spec(layer).cell_side));
    };
    for (int north = count(eye.y - range); north <= count(eye.y + range); ++north) {
      for (int east = count(eye.x - range); east <= count(eye.x + range); ++east) {
        const PlantCell cell{layer, east, north};
        if (gap_to(cell) >= range || cells_.contains(cell)) continue;
        CellPlants& contents = cells_[cell] = {scatter_.plants_in(cell)};
        for (const Plant& plant : contents.plants) {
          contents.bounds =
              contents.bounds.with(Box::around(plant.foot, Vec3{2, 2, 1.1} * plant.height));
        }
      }
    }
  }
}

void Vegetation::add_instances(PlantLayer layer, const std::function<bool(const Box&)>& wanted,
                               std::vector<MeshInstance>& instances) const {
  std::vector<std::pair<double, const CellPlants*>> chosen;
  for (const auto& [cell, contents] : cells_) {
    if (cell.layer != layer || contents.plants.empty()) continue;
    const double gap = distance_to(contents.bounds, eye_);
    if (gap < range_of(layer) && wanted(contents.bounds)) chosen.emplace_back(gap, &contents);
  }
  std::ranges::stable_sort(chosen, {}, &std::pair<double, const CellPlants*>::first);
  for (const auto& [gap, contents] : chosen) {
    for (const Plant& plant : contents->plants) add_instance(plant, range_of(layer), instances);
  }
}

void Vegetation::add_instance(const Plant& plant, double range,
                              std::vector<MeshInstance>& instances) const {
  constexpr double kGrowth = 0.12;  // of a plant's range, over which it grows to its full size
  const double own_range = range * plant.range_share;
  const double gap = distance(plant.foot, eye_);
  const double height = plant.height * saturate((1 - gap / own_range) / kGrowth);
  if (height <= 0) return;
  const bool coarse = plant.height < detail_.smallest_fine * gap;
  instances.push_back({meshes_[static_cast<std::size_t>(plant.species)][coarse ? 1 : 0],
                       {plant.foot, from_rotation_vector(kUp * plant.heading)},
                       Vec3{plant.width_scale, plant.width_scale, 1} * height,
                       plant.color});
}

}  // namespace switchback::desktop
