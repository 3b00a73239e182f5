// Decides what grows where, from the level alone, so that every client sees the same.
#pragma once

#include <compare>
#include <optional>
#include <span>
#include <vector>

#include "client/desktop/vegetation/plant.h"
#include "common/core/random.h"
#include "common/level/triangle_tree.h"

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

// Ground that people drive on, and that plants leave free: all within `radius` of a line.
struct Clearing {
  Vec2 from;
  Vec2 to;
  double radius = 0;
  bool grassy = false;  // grass may grow there

  // Negative inside it.
  double distance_to(Vec2 at) const;
};

class PlantScatter {
 public:
  // The level outlives this.
  explicit PlantScatter(const Level& level);

  // The same whenever it is asked, and in any order.
  std::vector<Plant> plants_in(const PlantCell& cell) const;

 private:
  struct GroundSample;

  std::vector<Plant> tall_grass(Vec2 corner, double side, Random& random) const;
  GroundSample site_at(Vec2 at) const;
  static std::optional<Plant> choose(PlantLayer layer, const GroundSample& site, Random& random);
  bool has_room(const Plant& plant, double margin, std::span<const Clearing> clearings) const;

  const Level& level_;
  std::uint64_t seed_ = 0;
  std::vector<Clearing> clearings_;
  TriangleTree solids_;
  double lowest_ = 0;  // m, of the terrain
  double relief_ = 0;  // m from there to its top, and at least that of a high hill
};

}  // namespace switchback::desktop
