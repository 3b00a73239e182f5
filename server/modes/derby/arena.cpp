#include "server/modes/derby/arena.h"

#include <algorithm>
#include <cmath>

#include "common/ai/planar_geometry.h"
#include "common/sim/clearance.h"

namespace switchback {
namespace {

// Of the arena's radius.
constexpr double kStartRing = 0.8;
constexpr double kInsideWall = 0.95;
constexpr double kOutsideWall = 1.1;

constexpr double kStandOff = 10;  // m beyond where it would be put out again

double keep_out_radius(const Arena& arena, const VehicleSpec& spec) {
  return kOutsideWall * arena.radius + spec.reach();
}

}  // namespace

std::vector<Placement> starting_places(const Arena& arena, std::size_t count, double radius) {
  const double spacing = 2 * radius;
  std::vector<Placement> places;
  for (double ring = kStartRing * arena.radius; places.size() < count; ring -= spacing) {
    const std::size_t here =
        std::min(count - places.size(), static_cast<std::size_t>(2 * kPi * ring / spacing));
    for (std::size_t i = 0; i < here; ++i) {
      const double angle = 2 * kPi * static_cast<double>(i) / static_cast<double>(here);
      places.push_back({arena.center + direction_of(angle) * ring, wrap_angle(angle + kPi)});
    }
    if (ring <= 2 * spacing) break;
  }
  return places;
}

Placement place_in_arena(const World& world, const Arena& arena, const VehicleState& vehicle) {
  const Vec2 offset = vehicle.body.position.xy() - arena.center;
  const double share = std::min(1.0, kStartRing * arena.radius / std::max(length(offset), 1.0));
  const Placement near = find_safe_place_near(world, vehicle, arena.center + offset * share);
  return length(near.at - arena.center) < kInsideWall * arena.radius
             ? near
             : find_safe_place_near(world, vehicle, arena.center);
}

bool reaches_into(const Arena& arena, const VehicleSpec& spec, Vec2 at) {
  return length(at - arena.center) < keep_out_radius(arena, spec);
}

Placement place_away_from_arena(const World& world, const Arena& arena,
                                const VehicleState& vehicle) {
  const VehicleSpec& spec = world.spec(vehicle.model);
  const Vec2 offset = vehicle.body.position.xy() - arena.center;
  Placement farthest{arena.center};
  for (const double turn : {0.0, 0.5, -0.5, 1.0, 0.25, -0.25, 0.75, -0.75}) {
    const double angle = wrap_angle(std::atan2(offset.y, offset.x) + turn * kPi);
    const Vec2 wanted =
        arena.center + direction_of(angle) * (keep_out_radius(arena, spec) + kStandOff);
    const Vec2 at = find_safe_place_near(world, vehicle, wanted).at;
    if (length(at - arena.center) > length(farthest.at - arena.center)) farthest = {at, angle};
    if (!reaches_into(arena, spec, at)) break;
  }
  return farthest;
}

}  // namespace switchback
