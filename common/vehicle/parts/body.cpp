#include "common/vehicle/parts/body.h"

namespace switchback {
namespace {

Vec3 solid_box_inertia(double mass, const Vec3& size) {
  const Vec3 squares = component_product(size, size);
  return Vec3{squares.y + squares.z, squares.x + squares.z, squares.x + squares.y} * (mass / 12);
}

// Euler's equations, I dω/dt = Iω × ω, by the midpoint rule. They conserve energy and an explicit
// rule does not quite, so the result is scaled back to the energy that it started with.
Vec3 precess(const BodyModel& body, const Vec3& spin, double dt) {
  const auto change = [&](const Vec3& at) {
    return component_product(body.inverse_inertia, cross(component_product(body.inertia, at), at));
  };
  const auto energy = [&](const Vec3& at) { return dot(at, component_product(body.inertia, at)); };
  const Vec3 next = spin + change(spin + change(spin) * (dt / 2)) * dt;
  const double next_energy = energy(next);
  return next_energy > 1e-30 ? next * std::sqrt(energy(spin) / next_energy) : next;
}

}  // namespace

BodyModel build_body(const BodyParams& params, BodyShape shape) {
  const bool is_sphere = shape == BodyShape::kSphere;
  // A solid sphere has 2/5 m r², and the cube around it 2/3 m r².
  const Vec3 solid = solid_box_inertia(params.mass_kg, params.size_m) * (is_sphere ? 0.6 : 1);
  const Vec3 inertia =
      component_product(params.inertia_kgm2.value_or(solid), params.inertia_multiplier);
  return {.mass = params.mass_kg,
          .inverse_mass = 1 / params.mass_kg,
          .inertia = inertia,
          .inverse_inertia = {1 / inertia.x, 1 / inertia.y, 1 / inertia.z},
          .drag = kAirDensity / 2 * params.drag_area_m2,
          .downforce = kAirDensity / 2 * params.downforce_area_m2,
          .max_speed = params.max_speed_mps,
          .max_spin = is_sphere ? kMaxSphereSpin : kMaxSpin,
          .friction = params.friction,
          .restitution = params.restitution};
}

Vec3 to_body_frame(const BodyParams& params, const Vec3& point) {
  return point - kUp * params.center_of_mass_height_m - params.center_of_mass_offset_m;
}

Box chassis_box(const BodyParams& params, double middle_x, double clearance) {
  const Vec3& size = params.size_m;
  const double floor = params.ground_clearance_m.value_or(std::min(clearance, 0.7 * size.z));
  return {to_body_frame(params, {middle_x - size.x / 2, -size.y / 2, floor}),
          to_body_frame(params, {middle_x + size.x / 2, size.y / 2, size.z})};
}

VehicleSpec bare_body_spec(const BodyParams& params) {
  const Box chassis = chassis_box(params, 0, 0);
  return {.chassis = chassis,
          .radius = length(component_max(absolute(chassis.min), absolute(chassis.max))),
          .rest_height = -chassis.min.z};
}

Twist integrate_free_flight(const BodyModel& body, const Twist& start, const Vec3& world_up,
                            const Environment& environment, double dt) {
  const auto& [gravity, wind, air_share] = environment;
  const Vec3 airspeed = start.velocity - wind;
  // dv/dt = -k v |v| has the exact solution v / (1 + k |v| t), which no drag can reverse.
  const double slowing = 1 + air_share * body.drag * body.inverse_mass * length(airspeed) * dt;
  const double pressing = air_share * body.downforce * body.inverse_mass * square(airspeed.x);
  return {wind + airspeed * (1 / slowing) - (world_up * gravity + kUp * pressing) * dt,
          precess(body, start.spin, dt)};
}

}  // namespace switchback
