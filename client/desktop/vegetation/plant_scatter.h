// Decides what grows where, from the level alone, so that every client sees the same.
#pragma once

#include <compare>
#include <map>
#include <optional>
#include <vector>

#include "client/desktop/vegetation/plant.h"
#include "common/content/level/plant_sites.h"
#include "common/core/random.h"

namespace switchback::desktop {

// A square of ground, counted east and north from the origin.
struct PlantCell {
  PlantLayer layer = PlantLayer::kTrees;
  int east = 0;
  int north = 0;

  auto operator<=>(const PlantCell&) const = default;
};

struct LayerSpec {
  double cell_side = 0;  // m
  int rows = 0;          // of candidate places in a cell, along each axis
  double margin = 0;     // m from pavement, solids and clearings
};
const LayerSpec& layer_spec(PlantLayer layer);

class PlantScatter {
 public:
  // The level outlives this.
  explicit PlantScatter(const Level& level);

  // The same whenever it is asked, and in any order.
  std::vector<Plant> plants_in(const PlantCell& cell) const;

 private:
  std::vector<Plant> solid_plants_in(const PlantCell& cell, Random& random) const;
  std::vector<Plant> tall_grass(Vec2 corner, double side, Random& random) const;
  std::optional<Plant> choose(PlantLayer layer, Vec2 at, Random& random) const;

  const Level& level_;
  PlantSites sites_;
  Noise meadows_;
  std::map<PlantCell, std::vector<SolidPlant>> solid_;  // the level's own, if it lists them
};

}  // namespace switchback::desktop
