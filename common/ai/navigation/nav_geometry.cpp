#include "common/ai/navigation/nav_geometry.h"

#include <algorithm>
#include <cmath>
#include <utility>

namespace switchback {
namespace {

// Tiles grow with the level, so that all of them can be loaded at once. Solids need fine cells,
// though, and a large tile of those would take too long to build.
double tile_size_for(const Level& level) {
  const Vec2 size = level.terrain.size();
  const double fitting = std::ceil(std::max(size.x, size.y) / std::sqrt(kMaxLoadedTiles));
  return std::clamp(fitting, 32.0,
                    level.scenery.triangles.empty() && !level.vegetation ? 256.0 : 64.0);
}

}  // namespace

NavGeometry::NavGeometry(std::shared_ptr<const CompiledLevel> compiled_level)
    : compiled(std::move(compiled_level)),
      level(*compiled->source),
      scenery(compiled->scenery),
      tile_size(tile_size_for(level)),
      columns(static_cast<int>(std::ceil(level.terrain.size().x / tile_size))),
      rows(static_cast<int>(std::ceil(level.terrain.size().y / tile_size))) {}

TileIndex NavGeometry::tile_at(Vec2 at) const {
  const Vec2 place = (at - corner_of({})) * (1 / tile_size);
  return {static_cast<int>(std::clamp(place.x, 0.0, columns - 1.0)),
          static_cast<int>(std::clamp(place.y, 0.0, rows - 1.0))};
}

Vec2 NavGeometry::corner_of(TileIndex tile) const {
  return Vec2{tile.column * tile_size, tile.row * tile_size} - level.terrain.size() * 0.5;
}

Vec3 NavGeometry::grounded(const Vec3& point, bool floats) const {
  const Vec2 at = point.xy();
  double lowest = level.terrain.height_at(at);
  if (floats) lowest = std::max(lowest, level.water_height_at(at).value_or(lowest));
  double best = lowest;
  scenery.for_each_at(at, [&](double height, bool faces_up) {
    if (faces_up && height > lowest && std::abs(height - point.z) < std::abs(best - point.z))
      best = height;
  });
  return {at.x, at.y, best};
}

}  // namespace switchback
