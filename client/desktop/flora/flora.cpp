#include "client/desktop/flora/flora.h"

#include <utility>

#include "client/desktop/flora/plant_meshes.h"

namespace switchback::desktop {
namespace {

constexpr double kGrowth = 0.12;  // of a plant's range, over which it grows to its full size

}  // namespace

Flora::Flora(const Level& level, const FloraDetail& detail) : detail_(detail), sower_(level) {
  for (std::size_t i = 0; i < meshes_.size(); ++i) {
    const auto species = static_cast<Species>(i);
    meshes_[i] = {plant_mesh(species, false), plant_mesh(species, true)};
  }
}

double Flora::gap_to(const Plot& plot) const {
  const double side = plan_of(plot.layer).plot_side;
  const Vec3 corner = Vec3{1.0 * plot.east, 1.0 * plot.north, 0} * side;
  return distance_to({corner, corner + Vec3{side, side, 0}}, {eye_.x, eye_.y, 0});
}

void Flora::move_to(const Vec3& eye) {
  eye_ = eye;
  std::erase_if(beds_, [&](const auto& entry) {
    const Plot& plot = entry.first;
    return gap_to(plot) > range_of(plot.layer) + plan_of(plot.layer).plot_side;
  });
  // Nothing grows out there, and a plot's number must fit an int.
  if (!(length(eye.xy()) < 2 * kMaxLevelSize)) return;
  for (const Layer layer : {Layer::kTrees, Layer::kShrubs, Layer::kGrass}) {
    const double range = range_of(layer);
    const auto count = [&](double meters) {
      return static_cast<int>(std::floor(meters / plan_of(layer).plot_side));
    };
    for (int north = count(eye.y - range); north <= count(eye.y + range); ++north) {
      for (int east = count(eye.x - range); east <= count(eye.x + range); ++east) {
        const Plot plot{layer, east, north};
        if (gap_to(plot) >= range || beds_.contains(plot)) continue;
        Bed& bed = beds_[plot] = {sower_.sow(plot)};
        for (const Plant& plant : bed.plants) {
          bed.bounds = bed.bounds.with(Box::around(plant.foot, Vec3{2, 2, 1.1} * plant.height));
        }
      }
    }
  }
}

void Flora::add_pieces(Layer layer, const std::function<bool(const Box&)>& wanted,
                       std::vector<Piece>& pieces) const {
  std::vector<std::pair<double, const Bed*>> chosen;
  for (const auto& [plot, bed] : beds_) {
    if (plot.layer != layer || bed.plants.empty()) continue;
    const double gap = distance_to(bed.bounds, eye_);
    if (gap < range_of(layer) && wanted(bed.bounds)) chosen.emplace_back(gap, &bed);
  }
  std::ranges::stable_sort(chosen, {}, &std::pair<double, const Bed*>::first);
  for (const auto& [gap, bed] : chosen) {
    for (const Plant& plant : bed->plants) add_piece(plant, range_of(layer), pieces);
  }
}

void Flora::add_piece(const Plant& plant, double range, std::vector<Piece>& pieces) const {
  // Each has a range of its own, so that a wood thins out with distance and has no edge. Its
  // heading is as good a random number as any.
  const double own_range = range * mix(0.45, 1, plant.heading / (2 * kPi));
  const double gap = distance(plant.foot, eye_);
  const double height = plant.height * saturate((1 - gap / own_range) / kGrowth);
  if (height <= 0) return;
  const bool coarse = plant.height < detail_.smallest_fine * gap;
  pieces.push_back({meshes_[static_cast<std::size_t>(plant.species)][coarse ? 1 : 0],
                    {plant.foot, from_rotation_vector(kUp * (7 * plant.heading))},
                    Vec3{plant.girth, plant.girth, 1} * height,
                    plant.color});
}

}  // namespace switchback::desktop
