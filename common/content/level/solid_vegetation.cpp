// Bakes the [vegetation] table of a level file into a list of trees and rocks.
#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <limits>
#include <utility>

#include "common/content/level/bake_steps.h"
#include "common/content/level/plant_sites.h"
#include "common/core/scalar.h"

namespace switchback {
namespace {

constexpr double kPlantSpacing = 8;   // m; a square of this side has one plant at most
constexpr double kParkingRadius = 6;  // m

// Large enough to be seen in time. Pebbles that a car would pass over are left out.
std::optional<SolidPlant> choose_rock(const PlantSite& site, Random& random) {
  const double chance = site.turf    ? 0.002 + 0.04 * square(site.slope)
                        : site.stony ? 0.15 * square(site.slope)
                                     : 0;
  if (!random.chance(chance)) return std::nullopt;
  const double height = mix(0.8, 1.4 + 1.6 * square(site.slope), square(random.unit()));
  return SolidPlant{.species = SolidSpecies::kRock, .height = static_cast<float>(height)};
}

// Whole eighths of a meter compress well.
float in_eighths(double meters) { return static_cast<float>(std::floor(8 * meters) / 8); }

class SolidScatter {
 public:
  SolidScatter(const VegetationParams& params, const Level& level)
      : level_(level),
        sites_(level, params.forest.value_or(0)),
        margin_(params.margin_m.value_or(kTreeMargin)) {}

  // It stops once it is past the limit.
  std::vector<SolidPlant> scatter() && {
    std::vector<Clearing> clearings = sites_.clearings();
    for (const ParkedVehicle& parked : level_.parked)
      clearings.push_back({parked.at, parked.at, kParkingRadius});
    fill({}, kMaxLevelSize, clearings);
    return std::move(plants_);
  }

 private:
  // A quadtree hands each square only the clearings near it, so the work follows the area plus the
  // length of the routes, and not their product.
  // NOLINTNEXTLINE(misc-no-recursion)
  void fill(Vec2 center, double side, std::span<const Clearing> around) {
    const Vec2 size = level_.terrain.size();
    if (2 * std::abs(center.x) - side > size.x || 2 * std::abs(center.y) - side > size.y ||
        plants_.size() > kMaxSolidPlants) {
      return;
    }
    if (side <= kPlantSpacing) {
      plant_near(center, around);
      return;
    }
    const std::vector<Clearing> own = clearings_near(around, center, 0.71 * side + margin_);
    for (const Vec2 way : {Vec2{-1, -1}, {1, -1}, {-1, 1}, {1, 1}})
      fill(center + way * (side / 4), side / 2, own);
  }

  void plant_near(Vec2 center, std::span<const Clearing> clearings) {
    constexpr double kStray = 0.4 * kPlantSpacing;
    const auto number = static_cast<std::int64_t>(center.x * 4 * kMaxLevelSize + center.y);
    Random random(Random(sites_.seed() + static_cast<std::uint64_t>(number)).bits());
    const Vec2 at{in_eighths(center.x + random.between(-kStray, kStray)),
                  in_eighths(center.y + random.between(-kStray, kStray))};
    if (!level_.terrain.covers(at)) return;
    const PlantSite site = sites_.site_at(at);
    std::optional<SolidPlant> plant = choose_tree(site, random);
    if (!plant) plant = choose_rock(site, random);
    if (!plant || level_.grass_depth_at(at) > 0 ||
        !sites_.has_room(at, plant->height, margin_, clearings)) {
      return;
    }
    plants_.push_back({plant->species, static_cast<float>(at.x), static_cast<float>(at.y),
                       in_eighths(plant->height), static_cast<std::uint8_t>(random.bits())});
  }

  const Level& level_;
  PlantSites sites_;
  double margin_;
  std::vector<SolidPlant> plants_;
};

}  // namespace

void add_vegetation(const VegetationParams& params, Level& level, std::vector<Problem>& problems) {
  if (!params.solid) {
    if (params.forest) problems.push_back({"vegetation.forest", "needs solid = true"});
    if (params.margin_m) problems.push_back({"vegetation.margin_m", "needs solid = true"});
    return;
  }
  if (level.surfaces.size() > std::numeric_limits<std::uint8_t>::max()) {
    problems.push_back({"vegetation.solid", "needs a surface, and the level has none to spare"});
    return;
  }
  std::vector<SolidPlant> plants = SolidScatter(params, level).scatter();
  if (plants.size() > kMaxSolidPlants) {
    problems.push_back(
        {"vegetation.solid", fmt::format("makes over {} trees and rocks; use a lower forest or a "
                                         "smaller terrain",
                                         kMaxSolidPlants)});
    return;
  }
  level.vegetation = {std::move(plants), static_cast<std::uint8_t>(level.surfaces.size())};
  level.surfaces.push_back({"vegetation", 0.6, 0, {0.2, 0.36, 0.22}});
}

}  // namespace switchback
