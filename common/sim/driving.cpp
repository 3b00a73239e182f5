#include "common/sim/driving.h"

#include <algorithm>
#include <array>

#include "common/core/scalar.h"
#include "common/level/wheel_cast.h"
#include "common/sim/contact.h"

namespace switchback {
namespace {

// The owners of a wheel's hits: these, then each mover, then each neighbor.
constexpr int kTerrain = 0;
constexpr int kScenery = 1;
constexpr int kWater = 2;
constexpr int kFirstMover = 3;

constexpr double kWaterFriction = 0.4;  // under a dragging skirt
// Of another vehicle under a tire, at most: a light one must not grip the tire better than the
// ground.
constexpr double kBodyFriction = 0.9;
// A wheel treats what it stands on as immovable, which would shoot a light body out sideways. This
// is how much faster than the vehicle, in m/s, one tick may send it.
constexpr double kMostKick = 0.5;

class GroundProbe {
 public:
  GroundProbe(const Stage& stage, const Actor& actor, std::span<const Actor* const> neighbors,
              double dt)
      : stage_(stage),
        actor_(actor),
        neighbors_(neighbors),
        dt_(dt),
        terrain_(stage.terrain().bounds_of(stage.terrain().cells_under(actor.bounds))),
        limits_slope_(
            !actor.state->ignores_slope_limit &&
            (stage.level().zones.empty() || stage.level().limits_slope_at(actor.frame.origin))),
        look_ahead_(kContactMargin + dt * length(actor.start_velocity)) {}

  // Returns the neighbor that the wheel stands on, if any.
  const Actor* sample(const Probe& probe, GroundSample& ground) const {
    WheelCast wheel(shape_of(probe));
    cast(wheel);
    if (probe.rides_on_water) cast_on_water(wheel);
    const WheelRest rest = wheel.rest();
    if (rest.contacts == 0) return nullptr;

    const Vec2 along = probe.heading;
    const auto to_body = [&](const Vec3& v) {
      return Vec3{along.x * v.x - along.y * v.y, along.y * v.x + along.x * v.y, v.z};
    };
    ground.contacts = rest.contacts;
    ground.drop = -rest.hit.lift;
    ground.point = probe.hard_point + to_body(rest.hit.point);
    ground.normal = to_body(rest.hit.normal);
    const Vec3 point = actor_.frame.to_world(ground.point);
    const int owner = rest.hit.owner;
    ground.surface =
        owner == kTerrain ? stage_.level().terrain.surface_at(point.xy()) : rest.hit.surface;
    const Surface& surface = stage_.level().surfaces[ground.surface];
    ground.friction = surface.friction;
    ground.rolling_resistance = surface.rolling_resistance + rest.wedge / 2;
    if (owner == kWater) {
      ground.is_water = true;
      ground.friction = kWaterFriction;
    }
    if (owner < kFirstMover) return nullptr;

    const auto index = static_cast<std::size_t>(owner - kFirstMover);
    if (index < stage_.movers().size()) {
      ride(stage_.movers()[index].carrier, point, ground);
      return nullptr;
    }
    const Actor* under = neighbors_[index - stage_.movers().size()];
    ride({under->frame, under->start_velocity, under->start_velocity, under->start_spin}, point,
         ground);
    const BodyModel& carrier = under->model->vehicle.body();
    const bool light = carrier.mass < actor_.model->vehicle.body().mass / 4;
    ground.friction = light ? std::min(kBodyFriction, carrier.friction) : kBodyFriction;
    ground.rolling_resistance = rest.wedge / 2;
    return under;
  }

 private:
  WheelShapeCast shape_of(const Probe& probe) const {
    const Basis& body = actor_.frame.axes;
    const Vec2 along = probe.heading;
    return {.frame = {actor_.frame.to_world(probe.hard_point),
                      {body.forward * along.x + body.left * along.y,
                       body.left * along.x - body.forward * along.y, body.up}},
            .radius = probe.radius,
            .half_width = probe.half_width,
            // From well above the hard point, so that a wheel driven into the ground gets out.
            .above = probe.radius,
            .below = probe.travel + std::min(look_ahead_, probe.radius),
            .is_ray = probe.is_ray,
            .min_up = limits_slope_ ? probe.min_up : -1};
  }

  void cast(WheelCast& wheel) const {
    if (actor_.bounds.min.z <= terrain_.top) stage_.terrain().cast(wheel, terrain_.slope, kTerrain);
    if (stage_.scenery().empty() && stage_.movers().empty() && neighbors_.empty()) return;

    const Box reach = wheel.bounds();
    stage_.scenery().for_each_in(reach, [&](const Triangle& triangle) {
      const auto& [a, b, c] = triangle.corners;
      wheel.add(a, b, c, triangle.surface, kScenery);
    });
    int owner = kFirstMover;
    const auto add_placed = [&](const Frame& frame, const Triangle& triangle) {
      const auto& [a, b, c] = triangle.corners;
      wheel.add(frame.to_world(a), frame.to_world(b), frame.to_world(c), triangle.surface, owner);
    };
    for (const PlacedMover& mover : stage_.movers()) {
      if (mover.bounds.overlaps(reach)) {
        const Frame& frame = mover.carrier.frame;
        mover.tree.for_each_in(local_bounds(frame, reach),
                               [&](const Triangle& triangle) { add_placed(frame, triangle); });
      }
      ++owner;
    }
    for (const Actor* neighbor : neighbors_) {
      const Box local = local_bounds(neighbor->frame, reach);
      for (const Hull& hull : neighbor->model->hulls) {
        if (!local.overlaps(hull.bounds)) continue;
        for (const Triangle& triangle : hull.triangles) {
          if (triangle.bounds().overlaps(local)) add_placed(neighbor->frame, triangle);
        }
      }
      ++owner;
    }
  }

  // As a triangle of the surface around the wheel.
  void cast_on_water(WheelCast& wheel) const {
    const Vec2 middle = wheel.shape().frame.origin.xy();
    const Water* water = stage_.level().water_at(middle);
    if (water == nullptr) return;
    const auto corner = [&](double east, double north) {
      const Vec2 at = middle + Vec2{east, north} * (2 * wheel.shape().below);
      return Vec3{at.x, at.y, water->surface_at(at, stage_.time())};
    };
    wheel.add(corner(2, 0), corner(-1, 1.7), corner(-1, -1.7), 0, kWater);
  }

  void ride(const Carrier& carrier, const Vec3& point, GroundSample& ground) const {
    const Frame& rider = actor_.frame;
    ground.velocity = rider.axes.to_local(carrier.velocity_at(point));
    ground.next_velocity = rider.axes.to_local(carrier.next_velocity_at(point, rider.origin, dt_));
  }

  const Stage& stage_;
  const Actor& actor_;
  std::span<const Actor* const> neighbors_;
  double dt_;
  TerrainBounds terrain_;
  bool limits_slope_;
  double look_ahead_;  // how far under a hanging wheel the ground could reach it in this tick
};

void sound_water(const Stage& stage, const Actor& actor, Surroundings& around) {
  const Water* water = stage.level().water_at(actor.frame.origin.xy());
  if (water == nullptr || actor.bounds.min.z > water->height + water->wave_height) return;
  for (const Float& part : actor.model->vehicle.floats()) {
    const Vec3 at = actor.frame.to_world(part.center);
    around.water_depths.push_back(water->surface_at(at.xy(), stage.time()) - at.z);
  }
}

Reaction reaction_on(const Actor& carrier, const Actor& rider, const GroundSample& sample) {
  const Vec3 at = rider.frame.to_world(sample.point);
  const Vec3 impulse = -rider.frame.axes.to_world(sample.impulse);
  const Vec3 direction = normalized(impulse);
  const Vec3 closing = rider.start_velocity - rider.frame.axes.to_world(sample.velocity);
  const double kick =
      length(impulse) * carrier.model->vehicle.body().mobility(
                            carrier.frame.to_local(at), carrier.frame.axes.to_local(direction));
  const double most = kMostKick + std::max(0.0, dot(closing, direction));
  return {&carrier, kick > most ? impulse * (most / kick) : impulse, at};
}

}  // namespace

void drive_vehicle(const Stage& stage, Actor& actor, std::span<const Actor* const> neighbors,
                   double dt, std::vector<Reaction>& reactions, Telemetry* telemetry) {
  const VehicleModel& model = actor.model->vehicle;
  Surroundings around{.tow_brake = actor.tow_brake, .pull = actor.pull};
  sound_water(stage, actor, around);
  model.aim(*actor.state, actor.frame.axes, dt, around.probes);

  const GroundProbe ground(stage, actor, neighbors, dt);
  InlineVector<const Actor*, kMaxWheels> carriers;
  for (const Probe& probe : around.probes) {
    carriers.push_back(ground.sample(probe, around.ground.emplace_back()));
  }
  actor.outcome =
      model.step(*actor.state, actor.last_controls, actor.frame.axes, around, dt, telemetry);

  for (std::size_t i = 0; i < carriers.size(); ++i) {
    if (carriers[i] != nullptr)
      reactions.push_back(reaction_on(*carriers[i], actor, around.ground[i]));
  }
}

void sample_level(const Stage& stage, const Actor& actor, const Probes& probes, double dt,
                  GroundSamples& ground) {
  const GroundProbe level(stage, actor, {}, dt);
  for (const Probe& probe : probes) level.sample(probe, ground.emplace_back());
}

void integrate(const Actor& actor, double dt) {
  BodyState& body = actor.state->body;
  body.velocity = clamp_length(body.velocity, actor.model->vehicle.body().max_speed);
  body.angular_velocity = clamp_length(body.angular_velocity, kMaxSpin);
  // The trapezoid rule is exact under a steady force, and the springs count on it. A rigid contact
  // acts at once instead, and was solved for the final velocity.
  const double late = actor.touched || actor.outcome.stopped_hard ? 1 : 0.5;
  const Vec3 turn = mix(actor.start_spin, body.angular_velocity, late) * dt + actor.turn;
  body.position += mix(actor.start_velocity, body.velocity, late) * dt + actor.push;
  // A vehicle that nobody brings back still has a state that can be stored.
  constexpr Vec3 kFarthest{9e4, 9e4, 9e4};
  body.position = lowest(highest(body.position, -kFarthest), kFarthest);
  // The spin was worked out in the body's frame, and turns with it.
  const Quat turned = from_rotation_vector(turn);
  body.orientation = normalized(turned * body.orientation);
  body.angular_velocity = rotate(turned, body.angular_velocity);
}

}  // namespace switchback
