#include "common/sim/ground_probe.h"

#include <algorithm>

#include "common/core/vectorized.h"
#include "common/level/wheel_cast.h"
#include "common/sim/collision/contact.h"

namespace switchback {
namespace {

// The owners of a wheel's hits: these, then each mover, then each neighbor.
constexpr int kTerrain = 0;
constexpr int kScenery = 1;
constexpr int kWater = 2;
constexpr int kFirstMover = 3;

constexpr double kMaxSinkage = 0.7;  // radii
constexpr double kAnySlope = 1e9;
constexpr double kWaterFriction = 0.4;  // under a dragging skirt
// Of another vehicle under a tire, at most: a light one must not grip the tire better than the
// ground.
constexpr double kBodyFriction = 0.9;

class GroundProbe {
 public:
  GroundProbe(const LevelCollision& level, const SimBody& body,
              std::span<const SimBody* const> neighbors, double dt)
      : level_(level),
        body_(body),
        neighbors_(neighbors),
        dt_(dt),
        terrain_(level.terrain().bounds_of(level.terrain().cells_under(body.bounds))),
        limits_slope_(
            !body.state->ignores_slope_limit && !body.params().wall_grip &&
            (level.data().zones.empty() || level.data().limits_slope_at(body.frame.origin))),
        look_ahead_(kContactMargin + dt * length(body.start_velocity)) {}

  void sample(const WheelProbes& probes, std::size_t first, GroundSamples& ground,
              SupportingBodies& supports) const {
    const LaneItems<WheelProbe> own = lanes_from(probes, first);
    const std::size_t count = std::min(kLanes, probes.size() - first);
    const WheelShapes shapes = shapes_of(own, count);
    WheelCast wheels(shapes);
    if (may_reach_terrain()) level_.terrain().cast(wheels, terrain_.slope, kTerrain);
    if (!level_.scenery().empty() || !level_.movers().empty() || !neighbors_.empty()) {
      cast_on_solids(wheels);
    }
    for (std::size_t lane = 0; lane < count; ++lane) {
      if (own[lane]->rides_on_water) cast_on_water(wheels, lane);
    }
    for (std::size_t lane = 0; lane < count; ++lane) {
      supports.push_back(fill_sample(*own[lane], wheels.rest(lane), ground.emplace_back()));
    }
  }

 private:
  // Not from high above it, nor when all of it faces away from the wheels.
  bool may_reach_terrain() const {
    const Vec3& up = body_.frame.axes.up;
    return body_.bounds.min.z <= terrain_.top &&
           up.z + terrain_.slope * (std::abs(up.x) + std::abs(up.y)) > 0;
  }

  WheelShapes shapes_of(const LaneItems<WheelProbe>& probes, std::size_t count) const {
    const Quad3 forward = broadcast(body_.frame.axes.forward);
    const Quad3 left = broadcast(body_.frame.axes.left);
    const Quad3 up = broadcast(body_.frame.axes.up);
    const Quad3 mount = gather(probes, &WheelProbe::hard_point);
    const Quad2 along = gather(probes, &WheelProbe::heading);
    const Quad radius = gather(probes, &WheelProbe::radius);
    return {.present = Quad(Quad::Raw{0, 1, 2, 3}) < static_cast<double>(count),
            .origin =
                broadcast(body_.frame.origin) + (forward * mount.x + left * mount.y + up * mount.z),
            .forward = forward * along.x + left * along.y,
            .left = left * along.x - forward * along.y,
            .up = up,
            .radius = radius,
            .half_width = gather(probes, &WheelProbe::half_width),
            // From well above the hard point, so that a wheel driven into the ground gets out.
            .above = radius,
            .below = gather(probes, &WheelProbe::travel) + min(look_ahead_, radius),
            .is_ray = QuadMask::of([&](std::size_t lane) { return probes[lane]->is_ray; }),
            .min_up = limits_slope_ ? gather(probes, &WheelProbe::min_up) : -2};
  }

  void cast_on_solids(WheelCast& wheels) const {
    QuadBox each;
    wheels.find_bounds(kAnySlope, each);
    const Box reach = each[0].with(each[1]).with(each[2]).with(each[3]);
    int owner = kScenery;
    const auto add = [&](const Triangle& triangle) {
      const QuadMask near = wheels.shapes().present & each.overlaps(triangle.bounds());
      if (!any_lane(near)) return;
      const auto& [a, b, c] = triangle.corners;
      wheels.add(near, broadcast(a), broadcast(b), broadcast(c), triangle.surface, owner);
    };
    level_.scenery().for_each_in(reach, add);
    wheels.resolve_hits();
    owner = kFirstMover;
    for (const PlacedMover& mover : level_.movers()) {
      if (mover.bounds.overlaps(reach)) {
        const Frame& frame = mover.motion.frame;
        mover.tree.for_each_in(local_bounds(frame, reach),
                               [&](const Triangle& triangle) { add(triangle.to_world(frame)); });
        wheels.resolve_hits();
      }
      ++owner;
    }
    for (const SimBody* neighbor : neighbors_) {
      const Box local = reach_in(neighbor->frame, wheels.shapes(), neighbor->model->reach);
      for (const Hull& hull : neighbor->model->hulls) {
        if (!local.overlaps(hull.bounds)) continue;
        for (const Triangle& triangle : hull.triangles) {
          if (triangle.bounds().overlaps(local)) add(triangle.to_world(neighbor->frame));
        }
      }
      wheels.resolve_hits();
      ++owner;
    }
  }

  // In another body's frame, a box around those wheels that could touch `target` there.
  static Box reach_in(const Frame& frame, const WheelShapes& shapes, const Box& target) {
    const auto turned = [&](const Quad3& v) {
      return Quad3{dot(broadcast(frame.axes.forward), v), dot(broadcast(frame.axes.left), v),
                   dot(broadcast(frame.axes.up), v)};
    };
    const Quad bottom = -shapes.below - shapes.radius;
    const Quad3 middle = turned(shapes.origin - broadcast(frame.origin) +
                                shapes.up * ((shapes.above + bottom) * 0.5));
    const Quad3 half = absolute(turned(shapes.forward)) * shapes.radius +
                       absolute(turned(shapes.left)) * shapes.half_width +
                       absolute(turned(shapes.up)) * ((shapes.above - bottom) * 0.5);
    const QuadBox boxes{middle - half, middle + half};
    const QuadMask near = boxes.overlaps(target);
    Box reach;
    for (std::size_t lane = 0; lane < kLanes; ++lane) {
      if (near[lane]) reach = reach.with(boxes[lane]);
    }
    return reach;
  }

  // As a triangle of the surface around the wheel.
  void cast_on_water(WheelCast& wheels, std::size_t lane) const {
    const Vec2 middle = wheels.shapes().origin[lane].xy();
    const Water* water = level_.data().water_at(middle);
    if (water == nullptr) return;
    const auto corner = [&](double east, double north) {
      const Vec2 at = middle + Vec2{east, north} * (2 * wheels.shapes().below[lane]);
      return broadcast({at.x, at.y, water->surface_at(at, level_.time())});
    };
    wheels.add(QuadMask::of([&](std::size_t each) { return each == lane; }), corner(2, 0),
               corner(-1, 1.7), corner(-1, -1.7), 0, kWater);
    wheels.resolve_hits();
  }

  // Returns the neighbor that the wheel stands on, if any.
  const SimBody* fill_sample(const WheelProbe& probe, const WheelContact& rest,
                             GroundSample& ground) const {
    if (rest.contacts == 0) return nullptr;
    const Vec2 along = probe.heading;
    const auto to_body = [&](const Vec3& v) {
      return Vec3{along.x * v.x - along.y * v.y, along.y * v.x + along.x * v.y, v.z};
    };
    ground.contacts = rest.contacts;
    ground.drop = -rest.hit.lift;
    ground.point = probe.hard_point + to_body(rest.hit.point);
    ground.normal = to_body(rest.hit.normal);
    const Vec3 point = body_.frame.to_world(ground.point);
    const int owner = rest.hit.owner;
    ground.surface =
        owner == kTerrain ? level_.data().terrain.surface_at(point.xy()) : rest.hit.surface;
    const Surface& surface = level_.data().surfaces[ground.surface];
    ground.friction = surface.friction;
    ground.rolling_resistance = surface.rolling_resistance + rest.wedge / 2;
    if (!level_.softness().empty() && owner <= kScenery) {
      sink(probe,
           owner == kTerrain ? terrain_softness(point.xy()) : level_.softness()[ground.surface],
           ground);
    }
    if (owner == kWater) {
      ground.is_water = true;
      ground.friction = kWaterFriction;
    }
    if (owner < kFirstMover) return nullptr;

    const auto index = static_cast<std::size_t>(owner - kFirstMover);
    if (index < level_.movers().size()) {
      set_ground_velocity(level_.movers()[index].motion, point, ground);
      return nullptr;
    }
    const SimBody* under = neighbors_[index - level_.movers().size()];
    set_ground_velocity(
        {under->frame, under->start_velocity, under->start_velocity, under->start_spin}, point,
        ground);
    const BodyModel& support = under->mass_properties();
    const bool light = support.mass < body_.mass_properties().mass / 4;
    ground.friction = light ? std::min(kBodyFriction, support.friction) : kBodyFriction;
    ground.rolling_resistance = rest.wedge / 2;
    return under;
  }

  // Blended between the grid's points, so that a wheel climbs out of soft ground over a cell.
  double terrain_softness(Vec2 at) const {
    const HeightGrid& grid = level_.data().terrain;
    const Vec2 from_corner = at + grid.size() * 0.5;
    const Vec2 cells{from_corner.x / grid.cell.x, from_corner.y / grid.cell.y};
    const Vec2 share{cells.x - std::floor(cells.x), cells.y - std::floor(cells.y)};
    const auto corner = [&](double east, double north) {
      return level_.softness()[grid.surface_at(
          at + Vec2{(east - share.x) * grid.cell.x, (north - share.y) * grid.cell.y})];
    };
    return mix(mix(corner(0, 0), corner(1, 0), share.x), mix(corner(0, 1), corner(1, 1), share.x),
               share.y);
  }

  // By Bekker's theory, pressing a rut of depth z costs 0.75 √(z / D) of the load under a wheel of
  // diameter D, and z / 2L under a track of length L.
  static void sink(const WheelProbe& probe, double softness, GroundSample& ground) {
    const bool is_track = probe.track_length > 0;
    const double depth = std::min(
        is_track ? probe.track_pressure * softness * std::sqrt(softness) : probe.sinkage * softness,
        kMaxSinkage * probe.radius);
    ground.drop += depth;
    ground.point.z -= depth;
    ground.rolling_resistance +=
        is_track ? depth / (2 * probe.track_length) : 0.75 * std::sqrt(depth / (2 * probe.radius));
  }

  void set_ground_velocity(const PlatformMotion& support, const Vec3& point,
                           GroundSample& ground) const {
    const Frame& rider = body_.frame;
    ground.velocity = rider.axes.to_local(support.velocity_at(point));
    ground.next_velocity = rider.axes.to_local(support.next_velocity_at(point, rider.origin, dt_));
  }

  const LevelCollision& level_;
  const SimBody& body_;
  std::span<const SimBody* const> neighbors_;
  double dt_;
  TerrainBounds terrain_;
  bool limits_slope_;
  double look_ahead_;  // how far under a hanging wheel the ground could reach it in this tick
};

}  // namespace

SupportingBodies probe_ground(const LevelCollision& level, const SimBody& body,
                              std::span<const SimBody* const> neighbors, const WheelProbes& probes,
                              double dt, GroundSamples& ground) {
  SupportingBodies supports;
  vectorized([&] {
    const GroundProbe probe(level, body, neighbors, dt);
    for (std::size_t first = 0; first < probes.size(); first += kLanes) {
      probe.sample(probes, first, ground, supports);
    }
  });
  return supports;
}

}  // namespace switchback
