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
    problems.add("engine.torque_rpm_nm", "gives no torque at any speed");
  }
  problems.add_if(engine.max_rpm < engine.idle_rpm + 50, "engine.max_rpm",
                  "must be at least 50 above idle_rpm");
  problems.add_if(gearbox.launch_rpm && (*gearbox.launch_rpm < engine.idle_rpm + 1 ||
                                         *gearbox.launch_rpm > engine.max_rpm),
                  "gearbox.launch_rpm", "must lie between idle_rpm and max_rpm");
  if (const auto& converter = gearbox.torque_converter;
      converter &&
      (converter->stall_rpm <= engine.idle_rpm || converter->stall_rpm >= engine.max_rpm)) {
    problems.add("gearbox.torque_converter.stall_rpm", "must lie between idle_rpm and max_rpm");
  }
  problems.add_if(gearbox.ratios.empty(), "gearbox.ratios", "needs at least one gear");
  problems.add_if(
      std::ranges::adjacent_find(gearbox.ratios, std::less_equal{}) != gearbox.ratios.end(),
      "gearbox.ratios", "each gear's ratio must be below the one before");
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

void check_axle(const AxleParams& axle, std::size_t index, const TireParams& tire,
                Problems& problems) {
  problems.add_if(axle.anti_roll_n_per_m > 10 * axle.spring_n_per_m,
                  axle_key(index, "anti_roll_n_per_m"),
                  "must be at most 10 times spring_n_per_m; about half of it is usual");
  problems.add_if(axle.travel_m + axle.suspension_bias_m < 0.005,
                  axle_key(index, "suspension_bias_m"), "takes away all of travel_m");
  problems.add_if(axle.solid_spring_track_m > axle.track_m, axle_key(index, "solid_spring_track_m"),
                  "must be at most track_m");
  problems.add_if(axle.unsprung_mass_kg > 0 && !axle.tire.value_or(tire).vertical_rate_n_per_m,
                  axle_key(index, "unsprung_mass_kg"), "needs the tire's vertical_rate_n_per_m");
  if (axle.damper_mps_n) {
    check_curve(*axle.damper_mps_n, axle_key(index, "damper_mps_n"), problems);
    if (std::ranges::any_of(*axle.damper_mps_n, [](Vec2 point) { return point.x * point.y < 0; })) {
      problems.add(axle_key(index, "damper_mps_n"),
                   "each force must have the sign of its speed: negative in rebound");
    }
  }
  if (!axle.tire) return;
  check_tire(*axle.tire, problems, axle_key(index, "tire"));
  problems.add_if(axle.tire->model != tire.model ||
                      axle.tire->low_speed_hold != tire.low_speed_hold ||
                      axle.tire->suspension_axis_normals != tire.suspension_axis_normals,
                  axle_key(index, "tire"),
                  "must keep the model, low_speed_hold and suspension_axis_normals of [tire]");
}

// The body without its hubs must be left with some mass and inertia in every direction.
void check_wheels(const BodyParams& body, std::span<const AxleParams> axles,
                  std::span<const Wheel> wheels, Problems& problems) {
  const BodyModel whole = build_body(body);
  double unsprung_share = 0;
  for (std::size_t i = 0; i < wheels.size(); ++i) {
    const Wheel& wheel = wheels[i];
    if (wheel.hub) {
      for (const double drop : {0.0, wheel.probe.travel}) {
        unsprung_share +=
            wheel.hub->mass *
            whole.inverse_mass_at(wheel.probe.hard_point - kUp * drop, {0, wheel.hub->sway, 1}) / 2;
      }
    }
    if (wheel.other < i || wheel.tire.model != TireModel::kSlipCurves) continue;
    for (const auto& [curve, key] : {std::pair{wheel.tire.along, "longitudinal.stiffness_n"},
                                     {wheel.tire.across, "lateral.stiffness_n_per_deg"}}) {
      if (curve.steepness == 0 || (curve.steepness >= 1 && curve.steepness <= 30)) continue;
      problems.add((axles[wheel.axle].tire ? axle_key(wheel.axle, "tire.") : "tire.") + key,
                   "is {:.2g} times the slope of a straight line to the extremum, at a load of "
                   "{:.0f} N; it must be from 1 to 30, and about 3 is usual",
                   curve.steepness, wheel.tire.nominal_load);
    }
  }
  problems.add_if(unsprung_share > 0.8, "axle",
                  "unsprung_mass_kg, which is of one wheel, leaves the body too little of "
                  "mass_kg or inertia_kgm2, which include it");
}

void check_suspension_plausibility(const Wheel& wheel, Problems& warnings) {
  const Suspension& suspension = wheel.suspension;
  const double sag = wheel.static_compression;
  const double hertz = std::sqrt(suspension.spring / suspension.sprung_mass) / (2 * kPi);
  const double damping = (suspension.bump_damper + suspension.rebound_damper) /
                         (4 * std::sqrt(suspension.spring * suspension.sprung_mass));
  warnings.add_if(sag > 0.85 * suspension.travel, axle_key(wheel.axle, "travel_m"),
                  "the vehicle's own weight takes {:.3f} m of it, leaving little or none for bumps",
                  sag);
  warnings.add_if(hertz < 0.5 || hertz > 6, axle_key(wheel.axle, "spring_n_per_m"),
                  "gives a ride frequency of {:.2f} Hz; cars have 1 to 2 Hz, and "
                  "racing cars up to 5",
                  hertz);
  warnings.add_if(damping < 0.08 || damping > 1.5, axle_key(wheel.axle, "damper_ns_per_m"),
                  "gives a damping ratio of {:.2f}; 0.2 to 0.8 is usual", damping);
  const double braking = wheel.brake_torque / (wheel.radius() * wheel.tire.static_load);
  warnings.add_if(braking > 0 && braking < 0.2, axle_key(wheel.axle, "brake_nm"),
                  "can brake this wheel's load at only {:.2f} g", braking);
}

void check_detail_plausibility(const Wheel& wheel, const AxleParams& axle, Problems& warnings) {
  const std::string tire = axle.tire ? axle_key(wheel.axle, "tire.") : "tire.";
  warnings.add_if(wheel.static_deflection > 0.25 * wheel.radius(), tire + "vertical_rate_n_per_m",
                  "lets the vehicle's weight flatten the tire by {:.2f} m; car tires "
                  "have about 200,000",
                  wheel.static_deflection);
  if (const double share = wheel.tire.static_load / wheel.tire.nominal_load;
      share < 0.1 || share > 5) {
    warnings.add(tire + "nominal_load_n", "is far from a wheel's load of {:.0f} N",
                 wheel.tire.static_load);
  }
  if ((axle.bump_stop_m > 0) != (axle.bump_stop_n_per_m > 0)) {
    warnings.add(axle_key(wheel.axle, axle.bump_stop_m > 0 ? "bump_stop_m" : "bump_stop_n_per_m"),
                 "does nothing alone: a bump stop needs both a length and a rate");
  } else if (axle.bump_stop_m > 0 && wheel.hub.value().bump_stop_start < wheel.static_compression) {
    warnings.add(axle_key(wheel.axle, "bump_stop_m"), "is so long that the vehicle rests on it");
  }
}

}  // namespace

void check_curve(const Curve& curve, const std::string& key, Problems& problems) {
  problems.add_if(!rises_in_x(curve), key,
                  "needs at least one point, and each must lie right of the one before");
}

void check_body(const BodyParams& body, Problems& problems) {
  problems.add_if(body.ground_clearance_m.value_or(0) > body.size_m.z - 0.02,
                  "body.ground_clearance_m", "must be at least 0.02 m below the roof");
  for (std::size_t i = 0; i < body.convex.size(); ++i) {
    if (thickness_of(body.convex[i].points_m) >= 0.0199) continue;
    problems.add(fmt::format("body.convex[{}].points_m", i),
                 "needs at least four points, around a solid at least 0.02 m thick");
  }
}

void check_supports(const BodyParams& body, const SupportParams& supports, Problems& problems) {
  const Vec3 offset = absolute(body.center_of_mass_offset_m);
  problems.add_if(offset.x / supports.spread_m.x + offset.y / supports.spread_m.y > 0.45,
                  "supports.spread_m", "the center of mass must lie well between the supports");
}

void check_tire(const TireParams& tire, Problems& problems, const std::string& key) {
  problems.add_if(tire.longitudinal.asymptote_slip <= tire.longitudinal.extremum_slip,
                  key + ".longitudinal.asymptote_slip", "must be above extremum_slip");
  problems.add_if(tire.lateral.asymptote_slip_deg <= tire.lateral.extremum_slip_deg,
                  key + ".lateral.asymptote_slip_deg", "must be above extremum_slip_deg");
  check_curve(tire.arcade.front_grip, key + ".arcade.front_grip", problems);
  check_curve(tire.arcade.rear_grip, key + ".arcade.rear_grip", problems);
  problems.add_if(tire.magic_formula.has_value() != (tire.model == TireModel::kMagicFormula),
                  key + ".model",
                  "must be \"magic-formula\" with a magic_formula table, and only then");
}

void check_axles(const BodyParams& body, const TireParams& tire, std::span<const AxleParams> axles,
                 Problems& problems) {
  if (axles.empty()) {
    problems.add("axle", "needs at least two [[axle]] tables");
    return;
  }
  for (std::size_t i = 0; i < axles.size(); ++i) check_axle(axles[i], i, tire, problems);
  const auto [rear, front] = std::ranges::minmax(axles, {}, &AxleParams::x_m);
  if (front.x_m - rear.x_m < 0.02) {
    problems.add("axle", "needs at least two [[axle]] tables, one ahead of the other");
    return;
  }
  const std::vector<Wheel> wheels = build_wheels(body, tire, axles);
  for (const Wheel& wheel : wheels) {
    if (wheel.tire.static_load > 1e-4 * body.mass_kg) continue;
    problems.add(axle_key(wheel.axle, "x_m"),
                 "this axle would lift off the ground: the center of mass, from which x_m "
                 "is measured, must lie between the wheels");
    return;
  }
  check_wheels(body, axles, wheels, problems);
}

void check_power(const PowertrainSpec& powertrain, Problems& problems) {
  const auto& [engine, gearbox, motor] = powertrain;
  problems.add_if(engine && !gearbox, "engine", "needs a [gearbox] table too");
  problems.add_if(gearbox && !engine, "gearbox", "needs an [engine] table too");
  problems.add_if(engine && motor, "motor", "takes the place of [engine]: keep only one");
  if (engine && gearbox) check_transmission(*engine, *gearbox, problems);
  if (motor) check_curve(motor->power_curve, "motor.power_curve", problems);
}

void check_body_plausibility(const BodyParams& body, Problems& warnings) {
  const Vec3& size = body.size_m;
  const double density = body.mass_kg / (size.x * size.y * size.z);
  warnings.add_if(density < 5 || density > 8000, "body.mass_kg",
                  "is {:.3g} kg for each cubic meter of size_m; a car has about 120", density);
  warnings.add_if(body.center_of_mass_height_m > size.z, "body.center_of_mass_height_m",
                  "is above the roof");
  warnings.add_if(body.drag_area_m2 > 2 * size.y * size.z, "body.drag_area_m2",
                  "is over twice the area of the vehicle's front");
  if (!body.inertia_kgm2) return;
  BodyParams solid = body;
  solid.inertia_kgm2.reset();
  const Vec3 share = component_product(build_body(body).inertia, build_body(solid).inverse_inertia);
  warnings.add_if(
      std::min({share.x, share.y, share.z}) < 0.15 || std::max({share.x, share.y, share.z}) > 4,
      "body.inertia_kgm2",
      "is {:.2g}, {:.2g} and {:.2g} times that of a solid box of this "
      "size; the order is roll, pitch, yaw",
      share.x, share.y, share.z);
}

void check_axle_plausibility(const BodyParams& body, const TireParams& tire,
                             std::span<const AxleParams> axles, Problems& warnings) {
  const std::vector<Wheel> wheels = build_wheels(body, tire, axles);
  for (std::size_t i = 0; i < wheels.size(); i = wheels[i].other + 1) {
    check_suspension_plausibility(wheels[i], warnings);
    check_detail_plausibility(wheels[i], axles[wheels[i].axle], warnings);
  }
  warnings.add_if(tire.radius_m > body.size_m.z, "tire.radius_m",
                  "is more than the height of the roof");
  const double wheel_share =
      tire.inertia_kgm2 / square(tire.radius_m) * static_cast<double>(wheels.size()) / body.mass_kg;
  warnings.add_if(wheel_share < 0.002 || wheel_share > 0.5, "tire.inertia_kgm2",
                  "makes the wheels act as {:.2g}% of the vehicle's mass; about 5% is usual",
                  100 * wheel_share);
  warnings.add_if(tire.rolling_resistance > 0.15, "tire.rolling_resistance",
                  "is a share of the load; road tires have 0.012");
  const double wheelbase = wheels.front().probe.hard_point.x - wheels.back().probe.hard_point.x;
  warnings.add_if(wheelbase > 1.2 * body.size_m.x, "body.size_m",
                  "the axles are farther apart than the body is long");
}

void check_engine_plausibility(const BodyParams& body, const EngineParams& engine,
                               Problems& warnings) {
  double power = 0;
  for (const Vec2& point : engine.torque_rpm_nm) {
    power = std::max(power, from_rpm(std::min(point.x, engine.max_rpm)) * point.y);
  }
  const double per_tonne = power / body.mass_kg;  // kW/t
  warnings.add_if(engine.torque_rpm_nm.size() > 1 && (per_tonne < 2 || per_tonne > 1500),
                  "engine.torque_rpm_nm",
                  "gives {:.3g} kW a tonne, where a family car has about 80; each "
                  "point is [rpm, N·m]",
                  per_tonne);
}

}  // namespace switchback
