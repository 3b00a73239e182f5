#include "common/sim/actor.h"

#include <algorithm>

#include "common/core/scalar.h"
#include "common/sim/contact.h"
#include "common/vehicle/gear/shapes.h"

namespace switchback {
namespace {

// The bounds allow for this acceleration, in m/s², within the tick.
constexpr double kBoundsAcceleration = 100;
constexpr double kToolGyration = 0.7;  // m

std::vector<Hull> hulls_of(const VehicleModel& vehicle) {
  const BodyParams& body = vehicle.params().body;
  if (body.convex.empty()) return {hull_of(vehicle.outline().shape, vehicle.outline().chassis)};
  std::vector<Hull> hulls;
  for (const ConvexParams& part : body.convex) {
    std::vector<Vec3> points;
    for (const Vec3& point : part.points_m) points.push_back(to_body_frame(body, point));
    hulls.push_back(hull_around(points));
  }
  return hulls;
}

// Its inertia stands for the boom's too, which keeps it near that of the loads.
VehicleParams tool_params(const ArmParams& arm) {
  const Vec3 half = tool_box(arm).half_size();
  return {.body = {.mass_kg = arm.tool_mass_kg,
                   .inertia_kgm2 = Vec3{1, 1, 1} * (arm.tool_mass_kg * square(kToolGyration)),
                   .size_m = half * 2,
                   .center_of_mass_height_m = half.z,
                   .displacement_share = 0},
          .kind = LooseParams{}};
}

}  // namespace

Model::Model(const VehicleParams& params)
    : vehicle(params), hulls(hulls_of(vehicle)), rail_probes(vehicle.resting_probes()) {
  for (const Hull& hull : hulls) reach = reach.with(hull.bounds);
  for (Probe& probe : rail_probes) {
    probe.is_ray = true;
    const double across = length(Vec2{probe.radius, probe.half_width});
    const Box wheel = Box::around(probe.hard_point, {across, across, probe.radius});
    reach = reach.with(wheel.swept(-kUp * probe.travel));
  }
  has_gear = !params.arms.empty() || params.damage || params.momentum_keeping ||
             (params.turret && params.turret->gun);
  feels_slipstream = params.body.slipstream > 0;
  for (const ArmParams& arm : params.arms) tools.emplace_back(tool_params(arm));
  for (const GripParams& grip : params.handling.grips) grips.emplace_back(params.body, grip);
}

Actor::Actor(const Model& of, VehicleState& vehicle, double dt)
    : model(&of),
      state(&vehicle),
      frame(vehicle.body.frame()),
      start_velocity(vehicle.body.velocity),
      start_spin(vehicle.body.angular_velocity),
      last_controls(vehicle.controls),
      solver_mass(of.vehicle.body().mass) {
  const double swing = length(start_spin) * of.vehicle.outline().radius * dt;
  bounds = world_bounds(frame, of.reach)
               .swept(start_velocity * dt)
               .grown(swing + kContactMargin + kBoundsAcceleration * dt * dt);
}

void Actor::apply_impulse(const Vec3& impulse, const Vec3& at) const {
  const BodyModel& body = model->vehicle.body();
  const Vec3 twist = frame.axes.to_local(cross(at - frame.origin, impulse));
  state->body.velocity += impulse * body.inverse_mass;
  state->body.angular_velocity += frame.axes.to_world(times(twist, body.inverse_inertia));
}

void Actor::expect(const Vec3& impulse, const Vec3& at, const Vec3& twist) {
  const BodyModel& body = model->vehicle.body();
  const double scale = body.mass / solver_mass;
  pull.velocity += frame.axes.to_local(impulse) * (body.inverse_mass * scale);
  pull.spin +=
      times(frame.axes.to_local(twist + cross(at - frame.origin, impulse)), body.inverse_inertia) *
      scale;
}

Actor* find_actor(std::span<Actor> actors, VehicleId id) {
  const auto found =
      std::ranges::lower_bound(actors, id, {}, [](const Actor& each) { return each.state->id; });
  return found != actors.end() && found->state->id == id ? &*found : nullptr;
}

}  // namespace switchback
