// A level as the navigation meshes of all vehicles see it: cut into square tiles.
#pragma once

#include <compare>
#include <memory>

#include "common/core/rotation.h"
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

  std::shared_ptr<const CompiledLevel> compiled;  // owns the next two
  const Level& level;
  const TriangleTree& scenery;
  double tile_size;  // m
  int columns;
  int rows;
};

// Detour's axes are our x, z and y.
inline FloatVec3 to_detour(const Vec3& point) { return narrow(Vec3{point.x, point.z, point.y}); }

}  // namespace switchback
