#include "common/sim/wheel_paths.h"

#include <algorithm>

#include "common/core/vectorized.h"
#include "common/sim/collision/contact.h"

namespace switchback {
namespace {

constexpr int kMaxTerrainSamples = 8;

double largest_of(const Quad& x) { return std::max({x[0], x[1], x[2], x[3]}); }

Quad3 in_world(const Basis& axes, const Quad3& own) {
  return broadcast(axes.forward) * own.x + broadcast(axes.left) * own.y +
         broadcast(axes.up) * own.z;
}

// Of four wheels.
struct Paths {
  LaneItems<WheelProbe> probes;
  Quad3 middle;  // of the hub's travel
  Quad3 motion;
  Quad drop;  // from there to the lowest that the tire can reach

  Paths(const SimBody& body, const LaneItems<WheelProbe>& own, double dt) : probes(own) {
    const Quad half_travel = gather(own, &WheelProbe::travel) * 0.5;
    const Quad3 arm =
        in_world(body.frame.axes, gather(own, &WheelProbe::hard_point) - Quad3{0, 0, half_travel});
    middle = broadcast(body.frame.origin) + arm;
    motion = (broadcast(body.start_velocity) + cross(broadcast(body.start_spin), arm)) * dt;
    drop = gather(own, &WheelProbe::radius) + half_travel;
  }

  // Half the size, along each of the body's axes, of all the space that a wheel can fill.
  Vec3 reach(std::size_t lane) const {
    const WheelProbe& probe = *probes[lane];
    const Vec2 turned{std::abs(probe.heading.x), std::abs(probe.heading.y)};
    return Vec3{probe.radius * turned.x + probe.half_width * turned.y,
                probe.radius * turned.y + probe.half_width * turned.x, drop[lane]} +
           Vec3{1, 1, 1} * kContactMargin;
  }
};

// An edge meets a tire at a slope that no face has.
double approach_to_contacts(const Paths& paths, const LaneItems<GroundSample>& ground,
                            const Basis& axes) {
  const QuadMask touching =
      QuadMask::of([&](std::size_t lane) { return ground[lane]->contacts > 0; });
  const Quad3 normal = in_world(axes, gather(ground, &GroundSample::normal));
  return largest_of(choose(touching, abs(dot(normal, paths.motion)), 0));
}

// From the terrain's slope in each half cell. The tire meets a bank ahead of its lowest point.
double approach_to_terrain(const TerrainIndex& terrain, const Paths& paths, const Vec3& up) {
  const Quad3 bottom = paths.middle - broadcast(up) * paths.drop;
  const Quad lowest = bottom.z + min(paths.motion.z, 0);
  const Quad travel = max(length(paths.motion.xy()), 1e-3);
  const Quad ahead = travel + gather(paths.probes, &WheelProbe::radius) * 0.5;
  const Vec2 cell = terrain.grid().cell;
  const int samples =
      1 + static_cast<int>(std::min<double>(2 * largest_of(ahead) / std::min(cell.x, cell.y),
                                            kMaxTerrainSamples));
  const Quad ticks = ahead / (travel * samples);  // from one sample to the next
  Quad height = terrain.heights_at(bottom.xy());
  Quad approach = 0;
  for (int i = 1; i <= samples; ++i) {
    const Quad next = terrain.heights_at(bottom.xy() + paths.motion.xy() * (ticks * i));
    approach = max(approach, choose(lowest < max(height, next),
                                    abs((next - height) / ticks - paths.motion.z), 0));
    height = next;
  }
  return largest_of(approach);
}

// Returns whether the wheels can be over it.
bool examine_terrain(const TerrainIndex& terrain, const SimBody& body, WheelPaths& found) {
  const TerrainBounds bounds = terrain.bounds_of(terrain.cells_under(body.bounds));
  if (body.bounds.min.z > bounds.top) return false;
  // The ground's normal lies in a cone around the vertical.
  const Vec3& up = body.frame.axes.up;
  const double cone = length(Vec2{1, bounds.slope});
  const double lean = bounds.slope * length(up.xy());
  if (up.z + lean < kOverheadNormal * cone) return false;
  found.near_steep_face = up.z - lean < kMinBearingNormal * cone;
  return up.z > 0;
}

void examine_scenery(const TriangleTree& scenery, const Basis& axes, const Paths& paths,
                     WheelPaths& found) {
  std::array<Box, kLanes> boxes;
  Box all;
  for (std::size_t i = 0; i < kLanes; ++i) {
    boxes[i] = world_bounds({paths.middle[i], axes}, Box::around({}, paths.reach(i)))
                   .swept(paths.motion[i]);
    all = all.with(boxes[i]);
  }
  scenery.for_each_in(all, [&](const Triangle& triangle) {
    const Vec3 normal = normalized(triangle.area_normal());
    const Vec3 local = axes.to_local(normal);
    if (local.z < kOverheadNormal) return;
    const Box bounds = triangle.bounds();
    for (std::size_t i = 0; i < kLanes; ++i) {
      if (!boxes[i].overlaps(bounds)) continue;
      const double approach = std::abs(dot(normal, paths.motion[i]));
      const double reach = dot(absolute(local), paths.reach(i)) + approach;
      if (std::abs(dot(normal, paths.middle[i] - triangle.corners[0])) > reach) continue;
      found.approach = std::max(found.approach, approach);
      found.near_steep_face |= local.z < kMinBearingNormal;
    }
  });
}

}  // namespace

WheelPaths examine_wheel_paths(const LevelCollision& level, const SimBody& body,
                               const Surroundings& surroundings, double dt) {
  WheelPaths found;
  if (surroundings.probes.empty()) return found;
  const Basis& axes = body.frame.axes;
  const bool is_over_terrain = examine_terrain(level.terrain(), body, found);
  vectorized([&] {
    for (std::size_t first = 0; first < surroundings.probes.size(); first += kLanes) {
      const Paths paths(body, lanes_from(surroundings.probes, first), dt);
      found.approach =
          std::max({found.approach,
                    approach_to_contacts(paths, lanes_from(surroundings.ground, first), axes),
                    is_over_terrain ? approach_to_terrain(level.terrain(), paths, axes.up) : 0});
      if (!level.scenery().empty()) examine_scenery(level.scenery(), axes, paths, found);
    }
  });
  return found;
}

}  // namespace switchback
