// A level as the navigation meshes of all vehicles see it: cut into square tiles.
#pragma once

#include <array>
#include <compare>
#include <memory>

#include "common/level/compiled_level.h"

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
  explicit NavGeometry(std::shared_ptr<const CompiledLevel> compiled_level);

  // The nearest, for a point outside the level.
  TileIndex tile_at(Vec2 at) const;
  Vec2 corner_of(TileIndex tile) const;
  // Whichever ground is nearest to a point's height: the terrain, a solid's upper face, or for what
  // floats, the water.
  Vec3 grounded(const Vec3& point, bool floats) const;

  std::shared_ptr<const CompiledLevel> compiled;  // owns the next two
  const Level& level;
  const TriangleTree& scenery;
  double tile_size;  // m
  int columns;
  int rows;
};

// Detour's axes are our x, z and y.
inline std::array<float, 3> to_detour(const Vec3& point) {
  return {static_cast<float>(point.x), static_cast<float>(point.z), static_cast<float>(point.y)};
}

}  // namespace switchback
