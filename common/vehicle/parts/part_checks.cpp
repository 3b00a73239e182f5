#include "common/vehicle/parts/part_checks.h"

#include <fmt/core.h>

#include <algorithm>

#include "common/vehicle/parts/body.h"
#include "common/vehicle/parts/wheel.h"

namespace switchback {
namespace {

std::string axle_key(std::size_t axle, const char* key) {
  return fmt::format("axle[{}].{}", axle, key);
}

void check_transmission(const EngineParams& engine, const GearboxParams& gearbox,
                        Problems& problems) {
  check_curve(engine.torque_rpm_nm, "engine.torque_rpm_nm", problems);
  if (std::ranges::none_of(engine.torque_rpm_nm, [](Vec2 point) { return point.y >= 1e-3; })) {
    problems.push_back({"engine.torque_rpm_nm", "gives no torque at any speed"});
  }
  if (engine.max_rpm < engine.idle_rpm + 50) {
    problems.push_back({"engine.max_rpm", "must be at least 50 above idle_rpm"});
  }
  if (gearbox.launch_rpm &&
      (*gearbox.launch_rpm < engine.idle_rpm + 1 || *gearbox.launch_rpm > engine.max_rpm)) {
    problems.push_back({"gearbox.launch_rpm", "must lie between idle_rpm and max_rpm"});
  }
  if (gearbox.ratios.empty()) problems.push_back({"gearbox.ratios", "needs at least one gear"});
  if (std::ranges::adjacent_find(gearbox.ratios, std::less_equal{}) != gearbox.ratios.end()) {
    problems.push_back({"gearbox.ratios", "each gear's ratio must be below the one before"});
  }
}

// Of the tetrahedron that grows by taking the point farthest from a point, a line and a plane.
double thickness_of(const std::vector<Vec3>& points) {
  if (points.empty()) return 0;
  const auto farthest = [&](const auto& measure) { return std::ranges::max(points, {}, measure); };
  const Vec3 a = farthest([&](const Vec3& p) { return distance(p, points.front()); });
  const Vec3 ab = farthest([&](const Vec3& p) { return distance(p, a); }) - a;
  const Vec3 ac = farthest([&](const Vec3& p) { return length(cross(p - a, ab)); }) - a;
  const Vec3 normal = normalized(cross(ab, ac), {});
  const auto height = [&](const Vec3& p) { return std::abs(dot(p - a, normal)); };
  return height(farthest(height));
}

void doubt_suspension(const Wheel& wheel, Problems& doubts) {
  const Suspension& suspension = wheel.suspension;
  const double sag = wheel.tire.static_load / suspension.spring;
  const double hertz = std::sqrt(suspension.spring / suspension.sprung_mass) / (2 * kPi);
  const double damping = (suspension.bump_damper + suspension.rebound_damper) /
                         (4 * std::sqrt(suspension.spring * suspension.sprung_mass));
  if (sag > 0.85 * suspension.travel) {
    doubts.push_back(
        {axle_key(wheel.axle, "travel_m"),
         fmt::format("the vehicle's own weight takes {:.3f} m of it, leaving little or "
                     "none for bumps",
                     sag)});
  }
  if (hertz < 0.5 || hertz > 6) {
    doubts.push_back({axle_key(wheel.axle, "spring_n_per_m"),
                      fmt::format("gives a ride frequency of {:.2f} Hz; cars have 1 to 2 Hz, and "
                                  "racing cars up to 5",
                                  hertz)});
  }
  if (damping < 0.08 || damping > 1.5) {
    doubts.push_back(
        {axle_key(wheel.axle, "damper_ns_per_m"),
         fmt::format("gives a damping ratio of {:.2f}; 0.2 to 0.8 is usual", damping)});
  }
  const double braking = wheel.brake_torque / (wheel.radius() * wheel.tire.static_load);
  if (braking > 0 && braking < 0.2) {
    doubts.push_back({axle_key(wheel.axle, "brake_nm"),
                      fmt::format("can brake this wheel's load at only {:.2f} g", braking)});
  }
}

}  // namespace

void check_curve(const Curve& curve, const std::string& key, Problems& problems) {
  if (!rises_in_x(curve)) {
    problems.push_back(
        {key, "needs at least one point, and each must lie right of the one before"});
  }
}

void check_body(const BodyParams& body, Problems& problems) {
  if (body.ground_clearance_m.value_or(0) > body.size_m.z - 0.02) {
    problems.push_back({"body.ground_clearance_m", "must be at least 0.02 m below the roof"});
  }
  for (std::size_t i = 0; i < body.convex.size(); ++i) {
    if (thickness_of(body.convex[i].points_m) >= 0.0199) continue;
    problems.push_back({fmt::format("body.convex[{}].points_m", i),
                        "needs at least four points, around a solid at least 0.02 m thick"});
  }
}

void check_supports(const BodyParams& body, const SupportParams& supports, Problems& problems) {
  const Vec3 offset = absolute(body.center_of_mass_offset_m);
  if (offset.x / supports.spread_m.x + offset.y / supports.spread_m.y > 0.45) {
    problems.push_back(
        {"supports.spread_m", "the center of mass must lie well between the supports"});
  }
}

void check_tire(const TireParams& tire, Problems& problems) {
  if (tire.longitudinal.asymptote_slip <= tire.longitudinal.extremum_slip) {
    problems.push_back({"tire.longitudinal.asymptote_slip", "must be above extremum_slip"});
  }
  if (tire.lateral.asymptote_slip_deg <= tire.lateral.extremum_slip_deg) {
    problems.push_back({"tire.lateral.asymptote_slip_deg", "must be above extremum_slip_deg"});
  }
  check_curve(tire.arcade.front_grip, "tire.arcade.front_grip", problems);
  check_curve(tire.arcade.rear_grip, "tire.arcade.rear_grip", problems);
}

void check_axles(const BodyParams& body, const TireParams& tire, std::span<const AxleParams> axles,
                 Problems& problems) {
  if (axles.empty()) {
    problems.push_back({"axle", "needs at least two [[axle]] tables"});
    return;
  }
  for (std::size_t i = 0; i < axles.size(); ++i) {
    if (axles[i].anti_roll_n_per_m > 10 * axles[i].spring_n_per_m) {
      problems.push_back({axle_key(i, "anti_roll_n_per_m"),
                          "must be at most 10 times spring_n_per_m; about half of it is usual"});
    }
    if (axles[i].travel_m + axles[i].suspension_bias_m < 0.005) {
      problems.push_back({axle_key(i, "suspension_bias_m"), "takes away all of travel_m"});
    }
  }
  const auto [rear, front] = std::ranges::minmax(axles, {}, &AxleParams::x_m);
  if (front.x_m - rear.x_m < 0.02) {
    problems.push_back({"axle", "needs at least two [[axle]] tables, one ahead of the other"});
    return;
  }
  for (const Wheel& wheel : build_wheels(body, tire, axles)) {
    if (wheel.tire.static_load > 1e-4 * body.mass_kg) continue;
    problems.push_back({axle_key(wheel.axle, "x_m"),
                        "this axle would lift off the ground: the center of mass, from which x_m "
                        "is measured, must lie between the wheels"});
    return;
  }
}

void check_power(const std::optional<EngineParams>& engine,
                 const std::optional<GearboxParams>& gearbox,
                 const std::optional<MotorParams>& motor, Problems& problems) {
  if (engine && !gearbox) problems.push_back({"engine", "needs a [gearbox] table too"});
  if (gearbox && !engine) problems.push_back({"gearbox", "needs an [engine] table too"});
  if (engine && motor) problems.push_back({"motor", "takes the place of [engine]: keep only one"});
  if (engine && gearbox) check_transmission(*engine, *gearbox, problems);
  if (motor) check_curve(motor->power_curve, "motor.power_curve", problems);
}

void doubt_body(const BodyParams& body, Problems& doubts) {
  const Vec3& size = body.size_m;
  const double density = body.mass_kg / (size.x * size.y * size.z);
  if (density < 5 || density > 8000) {
    doubts.push_back({"body.mass_kg", fmt::format("is {:.3g} kg for each cubic meter of size_m; a "
                                                  "car has about 120",
                                                  density)});
  }
  if (body.center_of_mass_height_m > size.z) {
    doubts.push_back({"body.center_of_mass_height_m", "is above the roof"});
  }
  if (body.drag_area_m2 > 2 * size.y * size.z) {
    doubts.push_back({"body.drag_area_m2", "is over twice the area of the vehicle's front"});
  }
  if (!body.inertia_kgm2) return;
  BodyParams solid = body;
  solid.inertia_kgm2.reset();
  const Vec3 share = times(build_body(body).inertia, build_body(solid).inverse_inertia);
  if (std::min({share.x, share.y, share.z}) < 0.15 || std::max({share.x, share.y, share.z}) > 4) {
    doubts.push_back({"body.inertia_kgm2",
                      fmt::format("is {:.2g}, {:.2g} and {:.2g} times that of a solid box of this "
                                  "size; the order is roll, pitch, yaw",
                                  share.x, share.y, share.z)});
  }
}

void doubt_axles(const BodyParams& body, const TireParams& tire, std::span<const AxleParams> axles,
                 Problems& doubts) {
  const std::vector<Wheel> wheels = build_wheels(body, tire, axles);
  for (std::size_t i = 0; i < wheels.size(); i = wheels[i].other + 1)
    doubt_suspension(wheels[i], doubts);
  if (tire.radius_m > body.size_m.z) {
    doubts.push_back({"tire.radius_m", "is more than the height of the roof"});
  }
  const double wheel_share =
      tire.inertia_kgm2 / square(tire.radius_m) * static_cast<double>(wheels.size()) / body.mass_kg;
  if (wheel_share < 0.002 || wheel_share > 0.5) {
    doubts.push_back({"tire.inertia_kgm2",
                      fmt::format("makes the wheels act as {:.2g}% of the vehicle's mass; about 5% "
                                  "is usual",
                                  100 * wheel_share)});
  }
  if (tire.rolling_resistance > 0.15) {
    doubts.push_back({"tire.rolling_resistance", "is a share of the load; road tires have 0.012"});
  }
  const double wheelbase = wheels.front().probe.hard_point.x - wheels.back().probe.hard_point.x;
  if (wheelbase > 1.2 * body.size_m.x) {
    doubts.push_back({"body.size_m", "the axles are farther apart than the body is long"});
  }
}

void doubt_engine(const BodyParams& body, const EngineParams& engine, Problems& doubts) {
  double power = 0;
  for (const Vec2& point : engine.torque_rpm_nm) {
    power = std::max(power, from_rpm(std::min(point.x, engine.max_rpm)) * point.y);
  }
  const double per_tonne = power / body.mass_kg;  // kW/t
  if (engine.torque_rpm_nm.size() > 1 && (per_tonne < 2 || per_tonne > 1500)) {
    doubts.push_back({"engine.torque_rpm_nm",
                      fmt::format("gives {:.3g} kW a tonne, where a family car has about 80; each "
                                  "point is [rpm, N·m]",
                                  per_tonne)});
  }
}

}  // namespace switchback
