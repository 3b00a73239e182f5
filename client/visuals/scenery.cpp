#include "client/visuals/scenery.h"

#include <map>
#include <utility>

#include <memory>
#include <tuple>
#include "client/visuals/mesh_builder.h"
#include "common/core/assert.h"
#include "common/level/surface_look.h"

namespace switchback {
namespace {

constexpr double kTileSize = 256;         // m
constexpr double kMarkingStep = 1.5;      // m of road in one quad
constexpr int kMaxMarkingSteps = 40'000;  // 60 km of road
constexpr Material kRoadPaint{.color = {226, 224, 214}, .decal = 255};
constexpr Material kCenterPaint{.color = {238, 198, 88}, .decal = 255};

// Sorts triangles into square tiles, which are culled one by one, and by their textures.
class Tiles {
 public:
  void triangle(const Vec3& a, const Vec3& b, const Vec3& c, const Material& material) {
    const Vec3 origin = origin_near(a);
    tiles_[{origin.x, origin.y, -1}].triangle(a - origin, b - origin, c - origin, material);
  }

  void triangle(const Vec3& a, const Vec3& b, const Vec3& c, const TexturedTriangle& look,
                const SharedTexture& texture) {
    const Vec3 origin = origin_near(a);
    const Material tint{{look.tint[0], look.tint[1], look.tint[2]}};
    tiles_[{origin.x, origin.y, look.texture}].triangle(a - origin, b - origin, c - origin, tint,
                                                        texture, look.uvs);
  }

  std::vector<MeshInstance> finish() {
    std::vector<MeshInstance> instances;
    instances.reserve(tiles_.size());
    for (auto& [key, tile] : tiles_) {
      instances.push_back({tile.finish(), {.position = {std::get<0>(key), std::get<1>(key), 0}}});
    }
    return instances;
  }

 private:
  static Vec3 origin_near(const Vec3& at) {
    return Vec3{std::round(at.x / kTileSize), std::round(at.y / kTileSize), 0} * kTileSize;
  }

  std::map<std::tuple<double, double, int>, MeshBuilder> tiles_;
};

// Leaves out the triangles that are `textured`.
template <class Builder>
void add_mesh(const Level& level, const Mesh& mesh, Builder& builder,
              std::span<const TexturedTriangle> textured = {}) {
  std::vector<bool> is_textured(mesh.triangles.size());
  for (const TexturedTriangle& look : textured) is_textured[look.triangle] = true;
  for (std::size_t i = 0; i < mesh.triangles.size(); ++i) {
    const auto& [corners, surface] = mesh.triangles[i];
    if (is_textured[i] || !level.surfaces[surface].visible) continue;
    builder.triangle(mesh.vertices[corners[0]], mesh.vertices[corners[1]],
                     mesh.vertices[corners[2]], {color_of(level.surfaces[surface].color)});
  }
}

void add_textured_triangles(const Level& level, Tiles& tiles) {
  std::vector<SharedTexture> textures;
  textures.reserve(level.textures.size());
  for (const Texture& texture : level.textures)
    textures.push_back(std::make_shared<const RenderTexture>(RenderTexture{texture}));
  const std::vector<Vec3>& vertices = level.scenery.vertices;
  for (const TexturedTriangle& look : level.textured) {
    const auto& [corners, surface] = level.scenery.triangles[look.triangle];
    if (!level.surfaces[surface].visible) continue;
    tiles.triangle(vertices[corners[0]], vertices[corners[1]], vertices[corners[2]], look,
                   textures[look.texture]);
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
  add_mesh(level, level.scenery, tiles, level.textured);
  add_textured_triangles(level, tiles);
  add_mesh(level, level.decoration, tiles);
  int steps_left = kMaxMarkingSteps;
  for (const Route& route : level.routes) {
    if (route.heights.empty()) add_markings(level, route, steps_left, tiles);
  }
  tiles_ = tiles.finish();
  for (const Mover& mover : level.movers) {
    MeshBuilder builder;
    add_mesh(level, mover.mesh, builder);
    movers_.push_back(builder.finish());
  }
}

void Scenery::add_movers(const Level& level, double time,
                         std::vector<MeshInstance>& instances) const {
  SB_ASSERT(level.movers.size() == movers_.size());
  for (std::size_t i = 0; i < movers_.size(); ++i) {
    instances.push_back({movers_[i], level.movers[i].pose_at(time)});
  }
}

}  // namespace switchback
