// Where plants can grow in a level. It uses only arithmetic that is the same on every machine.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "common/content/level/noise.h"
#include "common/core/random.h"
#include "common/level/triangle_tree.h"

namespace switchback {

inline constexpr double kTreeMargin = 14;  // m from pavement, solids and clearings

// Ground that people drive on, and that plants leave free: all within `radius` of a line.
struct Clearing {
  Vec2 from;
  Vec2 to;
  double radius = 0;
  bool grassy = false;  // grass may grow there

  // Negative inside it.
  double distance_to(Vec2 at) const;
};

// Those that come within `reach` of a point.
std::vector<Clearing> clearings_near(std::span<const Clearing> clearings, Vec2 at, double reach);

struct PlantSite {
  Vec3 color;          // of the ground
  bool turf = false;   // green, and level enough
  bool stony = false;  // steep, or bare and firm
  double slope = 0;    // from 0 to 1, where turf ends
  double height = 0;   // from 0 to 1, at the level's top
  double grove = 0;    // from 0 in the open to 1 in a wood
};

// Its species and its height, or nothing.
std::optional<SolidPlant> choose_tree(const PlantSite& site, Random& random);

class PlantSites {
 public:
  // The level outlives this. `forest` goes from -1 for no woods to 1 for woods everywhere.
  explicit PlantSites(const Level& level, double forest = 0);

  std::uint64_t seed() const { return seed_; }
  // Of routes, trails, spawn points and the way out of them, grids and the paths of movers.
  const std::vector<Clearing>& clearings() const { return clearings_; }
  PlantSite site_at(Vec2 at) const;
  // Whether a plant is out of the water, and `margin` from pavement, solids and these clearings.
  bool has_room(Vec2 at, double height, double margin, std::span<const Clearing> clearings) const;

 private:
  const Level& level_;
  std::uint64_t seed_;
  double forest_;
  Noise woods_;
  std::vector<Clearing> clearings_;
  TriangleTree solids_;
  double lowest_ = 0;  // m, of the terrain
  double relief_ = 0;  // m from there to its top, and at least that of a high hill
};

}  // namespace switchback
