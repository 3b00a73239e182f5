#include "server/tools/import/job/level_preview.h"

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <vector>

#include "common/core/box.h"
#include "common/core/scalar.h"
#include "common/level/central_bounds.h"
#include "server/tools/import/job/canvas.h"
#include "server/tools/import/units.h"

namespace switchback::importer {
namespace {

constexpr Vec3 kRouteColor{1, 1, 1};
constexpr Vec3 kCheckpointColor{1, 0.85, 0.1};
constexpr Vec3 kStartColor{0.95, 0.1, 0.1};
constexpr Vec3 kSpawnColor{0.1, 0.4, 1};
constexpr Vec3 kWaterColor{0.15, 0.4, 0.6};

// All of the terrain, unless something stands on it.
Box view_of(const Level& level) {
  const Vec2 half = level.terrain.size() * 0.5;
  if (level.scenery.vertices.empty()) {
    return Box::around({}, {half.x, half.y, 0});
  }
  Box view;
  for (const Vec3& vertex : level.scenery.vertices) view = view.with(vertex);
  const Box central = central_bounds(level);
  if (length(central.half_size()) < length(view.half_size()) / 4) view = central;
  return view.grown(1 + 0.05 * length(view.half_size()));
}

void draw_ground(const Level& level, Canvas& canvas) {
  const HeightGrid& grid = level.terrain;
  const auto [lowest, highest] = std::ranges::minmax(grid.heights);
  const double relief = std::max(highest - lowest, 10.0F);
  canvas.cover(canvas.view(), [&](Vec2 at, const auto& put) {
    if (!grid.covers(at)) return;
    const double height = grid.height_at(at);
    // High ground is paler.
    const Vec3 color = mix(level.surfaces[grid.surface_at(at)].color, Vec3{0.9, 0.85, 0.7},
                           0.5 * (height - lowest) / relief);
    put(height, lit(color, grid.normal_at(at)));
    if (const auto water = level.water_height_at(at)) put(*water, kWaterColor);
  });
}

void draw_mesh(const Level& level, const Mesh& mesh, const Vec3& origin, Canvas& canvas) {
  for (const MeshTriangle& triangle : mesh.triangles) {
    const Vec3 a = origin + mesh.vertices[triangle.corners[0]];
    const Vec3 b = origin + mesh.vertices[triangle.corners[1]];
    const Vec3 c = origin + mesh.vertices[triangle.corners[2]];
    const Vec3 color = lit(level.surfaces[triangle.surface].color, cross(b - a, c - a));
    canvas.fill({a, b, c}, [&](const Vec3& /*weights*/) { return color; });
  }
}

void draw_places(const std::vector<SpawnPoint>& places, Canvas& canvas) {
  for (const SpawnPoint& place : places) {
    const Vec2 nose = direction_of(place.heading_deg) * std::max(3.0, 3 * canvas.pixel());
    canvas.line(place.at, place.at, std::max(4.0, 2 / canvas.pixel()), kSpawnColor);
    canvas.line(place.at, place.at + nose, 2, kSpawnColor);
  }
}

void draw_course(const Course& course, Canvas& canvas) {
  draw_places(course.grid, canvas);
  for (const Checkpoint& line : course.checkpoints) {
    const Vec2 half = direction_of(line.heading_deg + 90) * (line.width / 2);
    const bool is_start = &line == &course.checkpoints.front();
    canvas.line(line.at - half, line.at + half, is_start ? 3 : 1.2,
                is_start ? kStartColor : kCheckpointColor);
  }
}

}  // namespace

std::string draw_preview(const Level& level) {
  Canvas canvas(view_of(level));
  draw_ground(level, canvas);
  draw_mesh(level, level.scenery, {}, canvas);
  for (const Mover& mover : level.movers) draw_mesh(level, mover.mesh, mover.origin, canvas);
  for (const Route& route : level.routes) {
    const std::vector<Vec2>& points = route.points;
    for (std::size_t i = route.closed ? 0 : 1; i < points.size(); ++i) {
      canvas.line(points[(i + points.size() - 1) % points.size()], points[i], 1, kRouteColor);
    }
  }
  draw_places(level.spawns, canvas);
  if (level.course) draw_course(*level.course, canvas);
  return canvas.png();
}

}  // namespace switchback::importer
