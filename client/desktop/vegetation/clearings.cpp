#include "client/desktop/vegetation/clearings.h"

#include "common/core/scalar.h"

namespace switchback::desktop {

double Clearing::distance_to(Vec2 at) const {
  const Vec2 span = to - from;
  const double along = saturate(dot(at - from, span) / (dot(span, span) + 1e-9));
  return length(at - from - span * along) - radius;
}

std::vector<Clearing> clearings_of(const Level& level) {
  constexpr double kSpawnRadius = 6;  // m
  constexpr double kWayOut = 50;      // m
  std::vector<Clearing> clearings;
  const auto add_route = [&](const Route& route, bool grassy) {
    const std::size_t count = route.points.size();
    for (std::size_t leg = 0; leg + (route.closed ? 0 : 1) < count; ++leg) {
      const std::size_t next = (leg + 1) % count;
      clearings.push_back({route.points[leg], route.points[next],
                           std::max(route.width_at(leg), route.width_at(next)) / 2, grassy});
    }
  };
  for (const Route& route : level.routes) add_route(route, false);
  for (const Route& trail : level.trails) add_route(trail, true);
  const auto add_spawns = [&](const std::vector<SpawnPoint>& spawns) {
    for (const SpawnPoint& spawn : spawns) {
      const double heading = radians(spawn.heading_deg);
      const Vec2 ahead = spawn.at + Vec2{std::cos(heading), std::sin(heading)} * kWayOut;
      clearings.push_back({spawn.at, ahead, kSpawnRadius, true});
    }
  };
  add_spawns(level.spawns);
  if (level.course) add_spawns(level.course->grid);
  for (const Mover& mover : level.movers) {
    double reach = 0;
    for (const Vec3& vertex : mover.mesh.vertices) reach = std::max(reach, length(vertex.xy()));
    clearings.push_back({mover.origin.xy(), (mover.origin + mover.travel).xy(), reach});
  }
  return clearings;
}

}  // namespace switchback::desktop
