// A level as the navigation meshes of all vehicles see it: cut into square tiles.
#pragma once

#include <compare>

#include "common/core/box.h"
#include "common/level/level.h"
#include "common/level/triangle_tree.h"

namespace switchback {

// Detour names a polygon with 22 bits, which these two share.
inline constexpr int kMaxLoadedTiles = 4096;
inline constexpr int kMaxTilePolygons = 1024;

// From the level's southwest corner.
struct TileIndex {
  int column = 0;
  int row = 0;

  auto operator<=>(const TileIndex&) const = default;
};

struct NavGeometry {
  // The level must outlive it.
  explicit NavGeometry(const Level& its_level);

  // The nearest, for a point outside the level.
  TileIndex tile_at(Vec2 at) const;
  Vec2 corner_of(TileIndex tile) const;
  // Whichever ground is nearest to a point's height: the terrain, a solid's upper face, or for what
  // floats, the water.
  Vec3 grounded(const Vec3& point, bool floats) const;

  const Level& level;
  TriangleTree scenery;
  double tile_size;  // m
  int columns;
  int rows;
};

// From the ground far below to the sky.
inline Box column_over(Vec2 min, Vec2 max) {
  return {{min.x, min.y, -Box::kFar}, {max.x, max.y, Box::kFar}};
}

}  // namespace switchback
