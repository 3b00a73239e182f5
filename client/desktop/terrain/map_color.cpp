#include "client/desktop/terrain/map_color.h"

#include "common/core/scalar.h"

namespace switchback::desktop {
namespace {

constexpr Vec3 kBeyond{0.08, 0.11, 0.16};
constexpr Vec3 kShallows{0.38, 0.68, 0.80};
constexpr Vec3 kDeeps{0.14, 0.38, 0.62};
constexpr Vec3 kTallGrass{0.72, 0.66, 0.3};
constexpr double kDeepWater = 6;  // m

}  // namespace

Vec3 map_color(const Level& level, Vec2 at, double cell) {
  const HeightGrid& terrain = level.terrain;
  if (!terrain.covers(at)) return kBeyond;
  const Vec2 southeast = Vec2{cell, -cell} * 0.5;
  const double rise = terrain.height_at(at + southeast) - terrain.height_at(at - southeast);
  const double light = 0.92 + 0.4 * std::tanh(1.5 * rise / cell);
  Vec3 sum;
  for (const Vec2 corner : {Vec2{-1, -1}, Vec2{1, -1}, Vec2{-1, 1}, Vec2{1, 1}}) {
    const Vec2 point = at + corner * (cell / 4);
    const std::optional<double> water = level.water_height_at(point);
    const double depth = water ? *water - terrain.height_at(point) : 0;
    const Vec3& ground = level.grass_depth_at(point) > 0
                             ? kTallGrass
                             : level.surfaces[terrain.surface_at(point)].color;
    sum += depth > 0 ? mix(kShallows, kDeeps, saturate(depth / kDeepWater)) : ground * light;
  }
  return component_min(sum / 4, {1, 1, 1});
}

}  // namespace switchback::desktop
