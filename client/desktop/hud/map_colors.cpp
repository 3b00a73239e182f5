#include "client/desktop/hud/map_colors.h"

#include <cmath>
#include <cstddef>

#include <algorithm>
#include "common/core/scalar.h"
#include "common/level/casts.h"
#include "common/level/central_bounds.h"
#include "common/level/compiled_level.h"

namespace switchback::desktop::ui {
namespace {

constexpr Vec3 kBeyond{0.08, 0.11, 0.16};
constexpr Vec3 kShallows{0.38, 0.68, 0.80};
constexpr Vec3 kDeeps{0.14, 0.38, 0.62};
constexpr Vec3 kTallGrass{0.72, 0.66, 0.3};
constexpr double kDeepWater = 6;  // m

struct TopSurface {
  double height = 0;
  Vec3 color;
};

TopSurface top_surface(const CompiledLevel& compiled, Vec2 at) {
  const Level& level = *compiled.source;
  TopSurface top{level.terrain.height_at(at),
                 level.grass_depth_at(at) > 0 ? kTallGrass
                                              : level.surfaces[level.terrain.surface_at(at)].color};
  const Vec3 foot{at.x, at.y, top.height};
  const Vec3 sky{at.x, at.y, kMaxLevelSize};
  compiled.scenery.for_each_in({foot, sky}, [&](const Triangle& triangle) {
    const Surface& surface = level.surfaces[triangle.surface];
    const std::optional<double> share = cast_ray(triangle, foot, sky);
    if (surface.visible && share && mix(foot.z, sky.z, *share) >= top.height)
      top = {mix(foot.z, sky.z, *share), surface.color};
  });
  return top;
}

}  // namespace

Vec3 map_color(const CompiledLevel& level, Vec2 at, double cell) {
  if (!level.source->terrain.covers(at)) return kBeyond;
  const Vec2 southeast = Vec2{cell, -cell} * 0.5;
  const double rise =
      top_surface(level, at + southeast).height - top_surface(level, at - southeast).height;
  const double light = 0.92 + 0.4 * std::tanh(1.5 * rise / cell);
  Vec3 sum;
  for (const Vec2 corner : {Vec2{-1, -1}, Vec2{1, -1}, Vec2{-1, 1}, Vec2{1, 1}}) {
    const Vec2 point = at + corner * (cell / 4);
    const TopSurface top = top_surface(level, point);
    const double depth = level.source->water_height_at(point).value_or(top.height) - top.height;
    sum += depth > 0 ? mix(kShallows, kDeeps, saturate(depth / kDeepWater)) : top.color * light;
  }
  return component_min(sum / 4, {1, 1, 1});
}

void MapColors::use_level(const std::shared_ptr<const CompiledLevel>& level) {
  constexpr double kLongestRange = 200;
  constexpr double kShortestRange = 60;
  if (level == level_) return;
  level_ = level;
  cells_.assign(std::size_t{kSide} * kSide, {});
  const Level& source = *level->source;
  range_ = std::min(kLongestRange, std::max(source.terrain.size().x, source.terrain.size().y) / 2);
  // A model on a plane is all that there is to see.
  if (source.terrain.heights.size() > 4 || source.scenery.vertices.empty() ||
      !source.routes.empty())
    return;
  const Vec3 half = central_bounds(source).half_size();
  range_ = std::min(range_, std::max({half.x, half.y, kShortestRange}));
}

const Vec3& MapColors::at(int column, int row) {
  const auto wrapped = [](int number) {
    return static_cast<std::size_t>((number % kSide + kSide) % kSide);
  };
  Cell& kept = cells_[wrapped(row) * kSide + wrapped(column)];
  if (kept.place != std::pair{column, row})
    kept = {{{column, row}}, map_color(*level_, Vec2{1.0 * column, 1.0 * row} * cell(), cell())};
  return kept.color;
}

}  // namespace switchback::desktop::ui
