#include "client/visuals/scenery.h"

#include <map>
#include <utility>

#include "client/visuals/mesh_builder.h"
#include "client/visuals/surface_look.h"
#include "common/core/assert.h"

namespace switchback {
namespace {

constexpr double kTileSize = 256;         // m
constexpr double kMarkingStep = 1.5;      // m of road in one quad
constexpr int kMaxMarkingSteps = 40'000;  // 60 km of road
constexpr Material kRoadPaint{.color = {226, 224, 214}, .decal = 255};
constexpr Material kCenterPaint{.color = {238, 198, 88}, .decal = 255};

// Sorts triangles into square tiles, which are culled one by one.
class Tiles {
 public:
  void triangle(const Vec3& a, const Vec3& b, const Vec3& c, const Material& material) {
    const std::pair key{std::round(a.x / kTileSize) * kTileSize,
                        std::round(a.y / kTileSize) * kTileSize};
    const Vec3 origin{key.first, key.second, 0};
    tiles_[key].triangle(a - origin, b - origin, c - origin, material);
  }

  std::vector<MeshInstance> finish() {
    std::vector<MeshInstance> instances;
    instances.reserve(tiles_.size());
    for (auto& [key, tile] : tiles_) {
      instances.push_back({tile.finish(), {.position = {key.first, key.second, 0}}});
    }
    return instances;
  }

 private:
  std::map<std::pair<double, double>, MeshBuilder> tiles_;
};

template <class Builder>
void add_mesh(const Level& level, const Mesh& mesh, Builder& builder) {
  for (const auto& [corners, surface] : mesh.triangles) {
    if (!level.surfaces[surface].visible) continue;
    builder.triangle(mesh.vertices[corners[0]], mesh.vertices[corners[1]],
                     mesh.vertices[corners[2]], {color_of(level.surfaces[surface].color)});
  }
}

// Evenly spaced points along a route, until `steps_left` runs out.
std::vector<Vec2> resampled(const Route& route, int& steps_left) {
  std::vector<Vec2> points;
  double along = 0;
  const std::size_t legs = route.points.size() - (route.closed ? 0 : 1);
  for (std::size_t leg = 0; leg < legs; ++leg) {
    const Vec2 from = route.points[leg];
    const Vec2 span = route.points[(leg + 1) % route.points.size()] - from;
    while (along < length(span) && steps_left > 0) {
      points.push_back(from + span * (along / length(span)));
      along += kMarkingStep;
      --steps_left;
    }
    along = std::max(along - length(span), 0.0);
  }
  if (route.closed && steps_left > 0 && !points.empty()) points.push_back(points.front());
  return points;
}

// Paints edge lines and a dashed center line, wherever a route is paved.
void add_markings(const Level& level, const Route& route, int& steps_left, Tiles& tiles) {
  const HeightGrid& grid = level.terrain;
  const std::vector<Vec2> points = resampled(route, steps_left);
  const auto beside = [&](std::size_t step, double offset) {
    const std::size_t last = points.size() - 1;
    const bool at_joint = (step == 0 || step == last) && points.front() == points.back();
    const Vec2 ahead = at_joint
                           ? points[1] - points[last - 1]
                           : points[std::min(step + 1, last)] - points[step == 0 ? 0 : step - 1];
    const Vec2 at = points[step] + normalized(Vec3{-ahead.y, ahead.x, 0}).xy() * offset;
    return Vec3{at.x, at.y, grid.height_at(at) + 0.01};
  };
  const auto stripe = [&](std::size_t step, double offset, const Material& paint) {
    constexpr double kHalfWidth = 0.08;
    // Asked farther in, since the nearest sample to a road's edge may lie off the road.
    const Vec2 middle = beside(step, 0.7 * offset).xy();
    if (!grid.covers(middle) || !is_paved(level.surfaces[grid.surface_at(middle)])) return;
    const Vec3 start = beside(step, offset - kHalfWidth);
    const Vec3 end = beside(step + 1, offset + kHalfWidth);
    tiles.triangle(start, beside(step + 1, offset - kHalfWidth), end, paint);
    tiles.triangle(start, end, beside(step, offset + kHalfWidth), paint);
  };
  const double edge = 0.9 * route.width / 2;
  for (std::size_t step = 0; step + 1 < points.size(); ++step) {
    stripe(step, edge, kRoadPaint);
    stripe(step, -edge, kRoadPaint);
    if (step % 5 < 2) stripe(step, 0, kCenterPaint);
  }
}

}  // namespace

Scenery::Scenery(const Level& level) {
  Tiles tiles;
  add_mesh(level, level.scenery, tiles);
  int steps_left = kMaxMarkingSteps;
  for (const Route& route : level.routes) add_markings(level, route, steps_left, tiles);
  tiles_ = tiles.finish();
  for (const Mover& mover : level.movers) {
    MeshBuilder builder;
    add_mesh(level, mover.mesh, builder);
    movers_.push_back(builder.finish());
  }
}

void Scenery::add_instances(const Level& level, double time,
                            std::vector<MeshInstance>& instances) const {
  SB_ASSERT(level.movers.size() == movers_.size());
  instances.insert(instances.end(), tiles_.begin(), tiles_.end());
  for (std::size_t i = 0; i < movers_.size(); ++i) {
    instances.push_back({movers_[i], level.movers[i].pose_at(time)});
  }
}

}  // namespace switchback
