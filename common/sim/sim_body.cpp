#include "common/sim/sim_body.h"

#include <algorithm>

#include "common/sim/collision/contact.h"
#include "common/sim/gear_module.h"

namespace switchback {
namespace {

// The bounds allow for this acceleration, in m/s², within the tick.
constexpr double kBoundsAcceleration = 100;

std::vector<Hull> hulls_of(const VehicleModel& vehicle) {
  const BodyParams& body = vehicle.params().body;
  if (!vehicle.spec().is_solid) return {};
  if (body.convex.empty()) return {hull_of(vehicle.spec().shape, vehicle.spec().chassis)};
  std::vector<Hull> hulls;
  for (const ConvexParams& part : body.convex) {
    std::vector<Vec3> points;
    for (const Vec3& point : part.points_m) points.push_back(to_body_frame(body, point));
    hulls.push_back(hull_around(points));
  }
  return hulls;
}

}  // namespace

CompiledModel::CompiledModel(const VehicleParams& params)
    : vehicle(params),
      hulls(hulls_of(vehicle)),
      ray_probes(vehicle.resting_probes()),
      gear(compile_gear(params)) {
  if (hulls.empty()) reach = vehicle.spec().chassis;
  for (const Hull& hull : hulls) reach = reach.with(hull.bounds);
  for (WheelProbe& probe : ray_probes) {
    probe.is_ray = true;
    const double across = length(Vec2{probe.radius, probe.half_width});
    const Box wheel = Box::around(probe.hard_point, {across, across, probe.radius});
    reach = reach.with(wheel.swept(-kUp * probe.travel));
  }
}

SimBody::SimBody(const CompiledModel& of, VehicleState& vehicle, double dt)
    : model(&of),
      state(&vehicle),
      frame(vehicle.body.frame()),
      start_velocity(vehicle.body.velocity),
      start_spin(vehicle.body.angular_velocity),
      last_controls(vehicle.controls),
      solver_mass(of.vehicle.body().mass) {
  const double swing = length(start_spin) * of.vehicle.spec().radius * dt;
  bounds = world_bounds(frame, of.reach)
               .swept(start_velocity * dt)
               .grown(swing + kContactMargin + kBoundsAcceleration * dt * dt);
}

void SimBody::apply_impulse(const Vec3& impulse, const Vec3& at) const {
  const BodyModel& body = mass_properties();
  const Vec3 twist = frame.axes.to_local(cross(at - frame.origin, impulse));
  state->body.velocity += impulse * body.inverse_mass;
  state->body.angular_velocity +=
      frame.axes.to_world(component_product(twist, body.inverse_inertia));
}

void SimBody::add_pull(const Vec3& impulse, const Vec3& at, const Vec3& angular) {
  const BodyModel& body = mass_properties();
  const double scale = body.mass / solver_mass;
  joint_motion.velocity += frame.axes.to_local(impulse) * (body.inverse_mass * scale);
  joint_motion.spin +=
      component_product(frame.axes.to_local(angular + cross(at - frame.origin, impulse)),
                        body.inverse_inertia) *
      scale;
}

SimBody* find_body(std::span<SimBody> bodies, VehicleId id) {
  const auto found =
      std::ranges::lower_bound(bodies, id, {}, [](const SimBody& each) { return each.state->id; });
  return found != bodies.end() && found->state->id == id ? &*found : nullptr;
}

}  // namespace switchback
