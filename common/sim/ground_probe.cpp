#include "common/sim/ground_probe.h"

#include <algorithm>

#include "common/core/vectorized.h"
#include "common/level/wheel_cast.h"
#include "common/sim/collision/contact.h"
#include "common/sim/wheel_faces.h"
#include "common/sim/wheel_paths.h"

namespace switchback {
namespace {

// The owners of a wheel's hits: these, then each mover, then each neighbor.
constexpr int kTerrain = 0;
constexpr int kWater = 1;
constexpr int kScenery = 2;
constexpr int kFirstMover = 3;
constexpr int kLabelsPerOwner = 256;  // a hit's label also has its surface

constexpr double kMaxSinkage = 0.7;     // radii
constexpr double kWaterFriction = 0.4;  // under a dragging skirt
// Of another vehicle under a tire, at most: a light one must not grip the tire better than the
// ground.
constexpr double kBodyFriction = 0.9;

// Around all that each wheel could touch, where `frame` places it.
QuadBox reach_of(const WheelShapes& shapes, const QuadFrame& frame) {
  const Quad bottom = -shapes.below - shapes.radius;
  const Quad3 middle = frame.origin + frame.axes.up * ((shapes.above + bottom) * 0.5);
  const Quad3 half =
      absolute(frame.axes)
          .to_world({choose(shapes.is_ray, 0, shapes.radius),
                     choose(shapes.is_ray, 0, shapes.half_width), (shapes.above - bottom) * 0.5});
  return {middle - half, middle + half};
}

// `frame` places the wheels in their owner's.
void cast_on(const WheelFaces& faces, const QuadFrame& frame, int owner, WheelCast& wheels,
             const WheelPaths* paths = nullptr) {
  faces.for_each(frame,
                 [&](const QuadMask& has, const QuadTriangle& triangle, const Quad& surface) {
                   const QuadMask near = has & wheels.shapes().present;
                   wheels.add(near, triangle, surface + owner * kLabelsPerOwner);
                   if (paths != nullptr) paths->examine_triangle(near, triangle);
                 });
  wheels.resolve_edges();
}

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
              GroundSupport& support) const {
    const LaneItems<WheelProbe> own = lanes_from(probes, first);
    const std::size_t count = std::min(kLanes, probes.size() - first);
    const WheelShapes shapes = shapes_of(own, count);
    const WheelPaths paths(body_, shapes, gather(own, &WheelProbe::travel), dt_, support.outlook);
    WheelCast wheels(shapes);
    if (may_reach_terrain()) level_.terrain().cast(wheels, terrain_.slope);
    paths.examine_terrain(level_.terrain(), terrain_);
    if (!level_.scenery().empty() || !level_.movers().empty() || !neighbors_.empty()) {
      cast_on_solids(wheels, paths, first == 0 ? &support.scenery_top : nullptr);
    }
    for (std::size_t lane = 0; lane < count; ++lane) {
      if (own[lane]->rides_on_water) cast_on_water(wheels, lane);
    }
    WheelContact contact;
    wheels.find_contact(contact);
    paths.examine_contact(contact);

    const Quad3 in_world = shapes.frame.to_world(contact.hit.point);
    const Quad2 along = gather(own, &WheelProbe::heading);
    const auto to_body = [&](const Quad3& v) {
      return Quad3{along.x * v.x - along.y * v.y, along.y * v.x + along.x * v.y, v.z};
    };
    const Quad3 point = gather(own, &WheelProbe::hard_point) + to_body(contact.hit.point);
    const Quad3 normal = to_body(contact.hit.normal);
    for (std::size_t lane = 0; lane < count; ++lane) {
      const int contacts = static_cast<int>(contact.count[lane]);
      GroundSample& sample = ground.emplace_back();
      const SimBody*& under = support.bodies.emplace_back();
      if (contacts == 0) continue;
      sample.contacts = contacts;
      sample.drop = -contact.hit.lift[lane];
      sample.point = point[lane];
      sample.normal = normal[lane];
      sample.rolling_resistance = contact.wedge[lane] / 2;
      under = describe_ground(*own[lane], static_cast<int>(contact.hit.label[lane]), in_world[lane],
                              sample);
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
    const QuadFrame body = broadcast(body_.frame);
    const auto& [forward, left, up] = body.axes;
    const Quad2 along = gather(probes, &WheelProbe::heading);
    const Quad radius = gather(probes, &WheelProbe::radius);
    return {.present = lane_numbers() < static_cast<double>(count),
            .frame = {body.to_world(gather(probes, &WheelProbe::hard_point)),
                      {forward * along.x + left * along.y, left * along.x - forward * along.y, up}},
            .radius = radius,
            .half_width = gather(probes, &WheelProbe::half_width),
            // From well above the hard point, so that a wheel driven into the ground gets out.
            .above = radius,
            .below = gather(probes, &WheelProbe::travel) + min(look_ahead_, radius),
            .is_ray = QuadMask::of([&](std::size_t lane) { return probes[lane]->is_ray; }),
            .min_up = limits_slope_ ? gather(probes, &WheelProbe::min_up) : -2};
  }

  void cast_on_solids(WheelCast& wheels, const WheelPaths& paths, double* scenery_top) const {
    thread_local WheelFaces thread_faces;
    WheelFaces& faces = thread_faces;
    const WheelShapes& shapes = wheels.shapes();
    if (!level_.scenery().empty()) {
      QuadBox reach = reach_of(shapes, shapes.frame);
      paths.widen(reach);
      faces.find(level_.scenery(), reach, scenery_top != nullptr ? body_.bounds : Box{});
      const Vec3& up = body_.frame.axes.up;
      if (scenery_top != nullptr)
        *scenery_top = faces.extent_near_body(up) - dot(up, body_.frame.origin);
      cast_on(faces, shapes.frame, kScenery, wheels, &paths);
    }
    int owner = kFirstMover;
    for (const PlacedMover& mover : level_.movers()) {
      if (mover.bounds.overlaps(body_.bounds.grown(look_ahead_))) {
        const QuadFrame frame = broadcast(mover.motion.frame).place_of(shapes.frame);
        faces.find(mover.tree, reach_of(shapes, frame));
        cast_on(faces, frame, owner, wheels);
      }
      ++owner;
    }
    for (const SimBody* neighbor : neighbors_) {
      const QuadFrame frame = broadcast(neighbor->frame).place_of(shapes.frame);
      const QuadBox reach = reach_of(shapes, frame);
      for (const Hull& hull : neighbor->model->hulls) {
        if (!any_lane(reach.overlaps(hull.bounds))) continue;
        faces.find(hull, reach);
        cast_on(faces, frame, owner, wheels);
      }
      ++owner;
    }
  }

  // As a triangle of the surface around the wheel.
  void cast_on_water(WheelCast& wheels, std::size_t lane) const {
    const Vec2 middle = wheels.shapes().frame.origin[lane].xy();
    const Water* water = level_.data().water_at(middle);
    if (water == nullptr) return;
    const auto corner = [&](double east, double north) {
      const Vec2 at = middle + Vec2{east, north} * (2 * wheels.shapes().below[lane]);
      return wheels.shapes().frame.to_local({at.x, at.y, water->surface_at(at, level_.time())});
    };
    wheels.add(equal(lane_numbers(), static_cast<double>(lane)),
               {corner(2, 0), corner(-1, 1.7), corner(-1, -1.7)}, kWater * kLabelsPerOwner);
    wheels.resolve_edges();
  }

  // Adds what the thing that a wheel has hit is like at a point of the world. Returns the neighbor
  // that it is, if any.
  const SimBody* describe_ground(const WheelProbe& probe, int label, const Vec3& point,
                                 GroundSample& ground) const {
    const int owner = label / kLabelsPerOwner;
    const auto index = static_cast<std::size_t>(owner - kFirstMover);
    if (owner >= kFirstMover && index >= level_.movers().size()) {
      const SimBody* under = neighbors_[index - level_.movers().size()];
      set_ground_velocity(
          {under->frame, under->start_velocity, under->start_velocity, under->start_spin}, point,
          ground);
      const BodyModel& support = under->mass_properties();
      const bool light = support.mass < body_.mass_properties().mass / 4;
      ground.friction = light ? std::min(kBodyFriction, support.friction) : kBodyFriction;
      return under;
    }
    ground.surface = owner == kTerrain ? level_.terrain().surface_at(point.xy())
                                       : static_cast<std::uint8_t>(label % kLabelsPerOwner);
    const Surface& surface = level_.data().surfaces[ground.surface];
    ground.is_water = owner == kWater;
    ground.friction = ground.is_water ? kWaterFriction : surface.friction;
    ground.rolling_resistance += surface.rolling_resistance;
    if (owner >= kFirstMover) {
      set_ground_velocity(level_.movers()[index].motion, point, ground);
    } else if (!level_.softness().empty() && !ground.is_water) {
      sink(probe,
           owner == kTerrain ? terrain_softness(point.xy()) : level_.softness()[ground.surface],
           ground);
    }
    return nullptr;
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

GroundSupport probe_ground(const LevelCollision& level, const SimBody& body,
                           std::span<const SimBody* const> neighbors, const WheelProbes& probes,
                           double dt, GroundSamples& ground) {
  GroundSupport support;
  vectorized([&] {
    const GroundProbe probe(level, body, neighbors, dt);
    for (std::size_t first = 0; first < probes.size(); first += kLanes) {
      probe.sample(probes, first, ground, support);
    }
  });
  return support;
}

}  // namespace switchback
