// Contacts of tires with faces that are too steep for their springs to bear on: a curb beside a
// wheel, a wall, or the ground under a vehicle that lies on its side.
#include <algorithm>

#include "common/core/scalar.h"
#include "common/level/casts.h"
#include "common/sim/collision/narrowphase.h"
#include "common/sim/ground_probe.h"
#include "common/sim/wheel_paths.h"

namespace switchback {
namespace {

// Of the radius. The rest is tread, which must not catch on the seams of the road that it rolls on.
constexpr double kSidewallShare = 0.9;
constexpr double kMinSidewaysNormal = 0.3;  // of a face that a sidewall can meet
constexpr double kMinFloorNormal = 0.5;     // upward, in the world
// A tire stops this far short, in meters, so that its cast does not find the top of what it met.
constexpr double kTireClearance = 0.005;

// In its own frame, x is the way that it rolls and y its axle.
class TireCollider {
 public:
  TireCollider(const SimBody& body, const WheelProbe& probe, const GroundSample& ground, double dt)
      : radius_(probe.radius), half_width_(probe.half_width) {
    const Basis& axes = body.frame.axes;
    const double drop = ground.contacts > 0 ? std::min(ground.drop, probe.travel) : probe.travel;
    const auto [cosine, sine] = probe.heading;
    frame_ = {body.frame.to_world(probe.hard_point - kUp * drop),
              {axes.to_world({cosine, sine, 0}), axes.to_world({-sine, cosine, 0}), axes.up}};
    motion_ = frame_.axes.to_local(body.motion().velocity_at(frame_.origin) * dt);
  }

  Box bounds() const {
    const Box own = Box::around({}, {radius_, half_width_, radius_});
    return world_bounds(frame_, own.swept(motion_).grown(kContactMargin));
  }

  // Returns whether it added a point.
  bool collide(const Triangle& placed, ContactPoints& points) const {
    Triangle triangle;
    std::ranges::transform(placed.corners, triangle.corners.begin(),
                           [&](const Vec3& corner) { return frame_.to_local(corner); });
    const Vec3 normal = normalized(triangle.area_normal());
    if (normal.z >= kMinBearingNormal || normal.z < kOverheadNormal ||
        dot(normal, triangle.corners[0]) > 0)
      return false;
    std::optional<ContactPoint> point = on_face(triangle, normal);
    if (!point && std::abs(normal.y) > kMinSidewaysNormal)
      point = on_edge(triangle, -sign(normal.y));
    if (!point || point->gap > kContactMargin + std::max(0.0, -dot(motion_, point->normal)))
      return false;
    points.push_back({frame_.to_world(point->on_first), frame_.to_world(point->on_second),
                      frame_.axes.to_world(point->normal), point->gap});
    return true;
  }

 private:
  // The tire's deepest point, if that is over the triangle. Against a wall it is taken at the
  // height of the hub, since the tire can climb one that is lower.
  std::optional<ContactPoint> on_face(const Triangle& triangle, const Vec3& normal) const {
    const bool is_wall = frame_.axes.to_world(normal).z < kMinFloorNormal;
    const Vec3 deepest = normalized(Vec3{-normal.x, 0, is_wall ? 0 : -normal.z}, {}) * radius_ -
                         kLeft * (sign(normal.y) * half_width_);
    const double gap = dot(normal, deepest - triangle.corners[0]);
    const Vec3 under = deepest - normal * gap;
    if (distance(nearest_on(triangle, under), under) > 1e-6) return std::nullopt;
    return ContactPoint{deepest, under, normal, gap - kTireClearance};
  }

  // The nearest point of an edge that lies beside the sidewall. It holds the tire along its axle
  // alone, so one that rolls toward a curb at any angle is free to climb it.
  std::optional<ContactPoint> on_edge(const Triangle& triangle, double side) const {
    const double radius2 = square(kSidewallShare * radius_);
    std::optional<Vec3> nearest;
    for (std::size_t i = 0; i < 3; ++i) {
      const Vec3& from = triangle.corners[i];
      const Vec3 edge = triangle.corners[(i + 1) % 3] - from;
      // Seen along the axle, the part of the edge that is within the circle.
      const Vec2 start{from.x, from.z};
      const Vec2 run{edge.x, edge.z};
      const double size2 = dot(run, run) + 1e-18;
      const double middle = -dot(start, run) / size2;
      const Vec2 miss = start + run * middle;
      if (dot(miss, miss) >= radius2) continue;
      const double half = std::sqrt((radius2 - dot(miss, miss)) / size2);
      if (middle + half < 0 || middle - half > 1) continue;
      const Vec3 at = from + edge * saturate(middle - sign(side * edge.y) * half);
      if (!nearest || side * at.y < side * nearest->y) nearest = at;
    }
    if (!nearest) return std::nullopt;
    const double gap = side * nearest->y - half_width_;
    if (gap < -kContactMargin) return std::nullopt;  // it is in the tire's way, not beside it
    const Vec3 normal = kLeft * -side;
    return ContactPoint{*nearest + normal * gap, *nearest, normal,
                        std::max(gap - kTireClearance, 0.0)};
  }

  double radius_;
  double half_width_;
  Frame frame_;
  Vec3 motion_;
};

}  // namespace

void collide_tires(const LevelCollision& level, const SimBody& body, double dt,
                   ContactPoints& points, std::uint8_t& surface) {
  // Few ticks come here, so the wheels are found again in place of being kept.
  VehicleState copy = *body.state;
  WheelProbes probes;
  body.model->vehicle.prepare_probes(copy, body.frame.axes, 0, probes);
  GroundSamples ground;
  probe_ground(level, body, {}, probes, dt, ground);
  for (std::size_t i = 0; i < probes.size(); ++i) {
    if (probes[i].is_ray) continue;
    const TireCollider tire(body, probes[i], ground[i], dt);
    if (!body.ignores_scenery) {
      level.scenery().for_each_in(tire.bounds(), [&](const Triangle& triangle) {
        if (tire.collide(triangle, points)) surface = triangle.surface;
      });
    }
    level.terrain().for_each_in(tire.bounds(), [&](const Triangle& triangle) {
      if (tire.collide(triangle, points))
        surface = level.data().terrain.surface_at(points.back().on_second.xy());
    });
  }
}

}  // namespace switchback
