#include "client/desktop/vegetation/plant_scatter.h"

#include <cstdlib>
#include <functional>

#include "client/visuals/mesh_builder.h"
#include "common/core/scalar.h"
#include "common/level/solid_plants.h"

namespace switchback::desktop {
namespace {

// In the order of `PlantLayer`.
constexpr auto kLayerSpecs =
    std::to_array<LayerSpec>({{96, 13, kTreeMargin}, {48, 9, 4}, {12, 17, 0.4}});

constexpr double kMeadowSize = 9;  // m
constexpr double kLeastRangeShare = 0.45;

Vec3 varied(const Vec3& color, Random& random) { return color * random.between(0.88, 1.12); }

Vec3 leaf_color(Random& random) {
  if (random.chance(0.1)) return mix({0.86, 0.62, 0.2}, Vec3{0.8, 0.42, 0.17}, random.unit());
  return mix({0.29, 0.52, 0.22}, Vec3{0.5, 0.64, 0.23}, random.unit());
}

Plant make_plant(Species species, double height, const Vec3& color) {
  return {.species = species, .height = height, .color = color_of(color)};
}

// With only its species, its height and a color.
Plant colored(const SolidPlant& plant, Random& random) {
  if (plant.species == SolidSpecies::kBroadleaf)
    return make_plant(Species::kBroadleaf, plant.height, leaf_color(random));
  return plant.species == SolidSpecies::kPine
             ? make_plant(Species::kPine, plant.height, varied({0.2, 0.42, 0.28}, random))
             : make_plant(Species::kRock, plant.height, varied({0.58, 0.57, 0.55}, random));
}

}  // namespace

const LayerSpec& layer_spec(PlantLayer layer) {
  return kLayerSpecs[static_cast<std::size_t>(layer)];
}

PlantScatter::PlantScatter(const Level& level)
    : level_(level), sites_(level), meadows_(~sites_.seed(), kMeadowSize, 1) {
  if (!level.vegetation) return;
  const auto number = [](double meters) {
    return static_cast<int>(std::floor(meters / layer_spec(PlantLayer::kTrees).cell_side));
  };
  for (const SolidPlant& plant : level.vegetation->plants)
    solid_[{PlantLayer::kTrees, number(plant.x), number(plant.y)}].push_back(plant);
}

std::vector<Plant> PlantScatter::plants_in(const PlantCell& cell) const {
  std::uint64_t seed = sites_.seed();
  for (const int part : {static_cast<int>(cell.layer), cell.east, cell.north}) {
    seed = Random(seed + static_cast<std::uint32_t>(part)).bits();
  }
  Random random(seed);
  if (level_.vegetation && cell.layer == PlantLayer::kTrees) return solid_plants_in(cell, random);

  const LayerSpec& spec = layer_spec(cell.layer);
  const Vec2 corner = Vec2{1.0 * cell.east, 1.0 * cell.north} * spec.cell_side;
  std::vector<Clearing> clearings = clearings_near(
      sites_.clearings(), corner + Vec2{0.5, 0.5} * spec.cell_side, spec.cell_side + spec.margin);
  if (cell.layer == PlantLayer::kGrass) std::erase_if(clearings, std::mem_fn(&Clearing::grassy));
  std::vector<Plant> plants;
  const auto add_if_it_fits = [&](const Plant& plant) {
    if (sites_.has_room(plant.foot.xy(), plant.height, spec.margin, clearings))
      plants.push_back(plant);
  };
  for (int row = 0; row < spec.rows; ++row) {
    for (int column = 0; column < spec.rows; ++column) {
      const Vec2 at = corner + Vec2{column + 0.9 * random.unit(), row + 0.9 * random.unit()} *
                                   (spec.cell_side / spec.rows);
      if (!level_.terrain.covers(at)) continue;
      std::optional<Plant> plant = choose(cell.layer, at, random);
      if (!plant) continue;
      plant->foot = {at.x, at.y, level_.terrain.height_at(at)};
      plant->width_scale = random.between(0.85, 1.2);
      plant->heading = random.between(0, 2 * kPi);
      plant->range_share = random.between(kLeastRangeShare, 1);
      add_if_it_fits(*plant);
    }
  }
  if (cell.layer != PlantLayer::kShrubs) return plants;
  std::erase_if(clearings, std::mem_fn(&Clearing::grassy));
  for (const Plant& tuft : tall_grass(corner, spec.cell_side, random)) add_if_it_fits(tuft);
  return plants;
}

// Rocks too are in the layer of trees, since a driver must see them from afar.
std::vector<Plant> PlantScatter::solid_plants_in(const PlantCell& cell, Random& random) const {
  const auto found = solid_.find(cell);
  if (found == solid_.end()) return {};
  std::vector<Plant> plants;
  for (const SolidPlant& solid : found->second) {
    Plant& plant = plants.emplace_back(colored(solid, random));
    plant.foot = foot_of(solid, level_.terrain);
    plant.heading = heading_of(solid);
    plant.range_share = random.between(kLeastRangeShare, 1);
  }
  return plants;
}

// Tall grass is in the layer of shrubs, since players must see it from afar.
std::vector<Plant> PlantScatter::tall_grass(Vec2 corner, double side, Random& random) const {
  constexpr double kTuftSpacing = 1.5;  // m
  if (level_.grass_depth_at(corner + Vec2{0.5, 0.5} * side) < -side) return {};
  std::vector<Plant> plants;
  const int rows = static_cast<int>(side / kTuftSpacing);
  for (int i = 0; i < rows * rows; ++i) {
    const std::div_t cell = std::div(i, rows);
    const Vec2 at =
        corner + Vec2{cell.rem + random.unit(), cell.quot + random.unit()} * kTuftSpacing;
    if (level_.grass_depth_at(at) < 0 || !level_.terrain.covers(at)) continue;
    const Vec3 color = varied({0.6, 0.56, 0.24}, random);
    Plant& tuft = plants.emplace_back(make_plant(Species::kGrass, random.between(1.2, 1.8), color));
    tuft.foot = {at.x, at.y, level_.terrain.height_at(at)};
    tuft.width_scale = 0.7;
    tuft.heading = random.between(0, 2 * kPi);
    tuft.range_share = random.between(0.72, 1);
  }
  return plants;
}

std::optional<Plant> PlantScatter::choose(PlantLayer layer, Vec2 at, Random& random) const {
  const PlantSite site = sites_.site_at(at);
  if (layer == PlantLayer::kTrees) {
    const std::optional<SolidPlant> tree = choose_tree(site, random);
    return tree ? std::optional(colored(*tree, random)) : std::nullopt;
  }
  const double roll = random.unit();
  const double size = random.unit();
  if (layer == PlantLayer::kShrubs) {
    if (site.turf && roll < 0.02 + 0.5 * site.grove * (1.15 - site.grove)) {
      return make_plant(Species::kBush, mix(0.6, 1.4, size), leaf_color(random) * 0.92);
    }
    const double stones = site.stony  ? 0.1 + 0.2 * site.slope
                          : site.turf ? 0.02 + 0.06 * site.slope
                                      : 0;
    if (1 - roll >= stones || level_.vegetation) return std::nullopt;
    // On the flat, a rock is low enough to pass under a car.
    const double height = mix(0.15, 0.3 + 2.2 * square(site.slope), square(size));
    return colored({.species = SolidSpecies::kRock, .height = static_cast<float>(height)}, random);
  }
  // From 0 where grass is short to 1 where it is long.
  const double meadow = smoothstep(0.5 + 0.9 * meadows_.rolling(at));
  if (!site.turf || roll > mix(0.25, 1, meadow)) return std::nullopt;
  if (random.chance(0.07 * meadow)) {
    return make_plant(Species::kFlower, mix(0.25, 0.4, size),
                      random.chance(0.5) ? Vec3{1, 0.98, 0.92} : Vec3{1, 0.82, 0.22});
  }
  return make_plant(Species::kGrass, mix(0.16, 0.3, size) * (1 + 0.6 * meadow), site.color);
}

}  // namespace switchback::desktop
