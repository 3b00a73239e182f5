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
  if (const auto& converter = gearbox.torque_converter;
      converter &&
      (converter->stall_rpm <= engine.idle_rpm || converter->stall_rpm >= engine.max_rpm)) {
    problems.push_back(
        {"gearbox.torque_converter.stall_rpm", "must lie between idle_rpm and max_rpm"});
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

void check_axle(const AxleParams& axle, std::size_t index, const TireParams& tire,
                Problems& problems) {
  if (axle.anti_roll_n_per_m > 10 * axle.spring_n_per_m) {
    problems.push_back({axle_key(index, "anti_roll_n_per_m"),
                        "must be at most 10 times spring_n_per_m; about half of it is usual"});
  }
  if (axle.travel_m + axle.suspension_bias_m < 0.005) {
    problems.push_back({axle_key(index, "suspension_bias_m"), "takes away all of travel_m"});
  }
  if (axle.solid_spring_track_m > axle.track_m) {
    problems.push_back({axle_key(index, "solid_spring_track_m"), "must be at most track_m"});
  }
  if (axle.unsprung_mass_kg > 0 && !axle.tire.value_or(tire).vertical_rate_n_per_m) {
    problems.push_back(
        {axle_key(index, "unsprung_mass_kg"), "needs the tire's vertical_rate_n_per_m"});
  }
  if (axle.damper_mps_n) {
    check_curve(*axle.damper_mps_n, axle_key(index, "damper_mps_n"), problems);
    if (std::ranges::any_of(*axle.damper_mps_n, [](Vec2 point) { return point.x * point.y < 0; })) {
      problems.push_back({axle_key(index, "damper_mps_n"),
                          "each force must have the sign of its speed: negative in rebound"});
    }
  }
  if (!axle.tire) return;
  check_tire(*axle.tire, problems, axle_key(index, "tire"));
  if (axle.tire->model != tire.model || axle.tire->low_speed_hold != tire.low_speed_hold ||
      axle.tire->suspension_axis_normals != tire.suspension_axis_normals) {
    problems.push_back(
        {axle_key(index, "tire"),
         "must keep the model, low_speed_hold and suspension_axis_normals of [tire]"});
  }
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
      problems.push_back(
          {(axles[wheel.axle].tire ? axle_key(wheel.axle, "tire.") : "tire.") + key,
           fmt::format("is {:.2g} times the slope of a straight line to the extremum, at a load of "
                       "{:.0f} N; it must be from 1 to 30, and about 3 is usual",
                       curve.steepness, wheel.tire.nominal_load)});
    }
  }
  if (unsprung_share > 0.8) {
    problems.push_back({"axle",
                        "unsprung_mass_kg, which is of one wheel, leaves the body too little of "
                        "mass_kg or inertia_kgm2, which include it"});
  }
}

void check_suspension_plausibility(const Wheel& wheel, Problems& warnings) {
  const Suspension& suspension = wheel.suspension;
  const double sag = wheel.static_compression;
  const double hertz = std::sqrt(suspension.spring / suspension.sprung_mass) / (2 * kPi);
  const double damping = (suspension.bump_damper + suspension.rebound_damper) /
                         (4 * std::sqrt(suspension.spring * suspension.sprung_mass));
  if (sag > 0.85 * suspension.travel) {
    warnings.push_back(
        {axle_key(wheel.axle, "travel_m"),
         fmt::format("the vehicle's own weight takes {:.3f} m of it, leaving little or "
                     "none for bumps",
                     sag)});
  }
  if (hertz < 0.5 || hertz > 6) {
    warnings.push_back({axle_key(wheel.axle, "spring_n_per_m"),
                        fmt::format("gives a ride frequency of {:.2f} Hz; cars have 1 to 2 Hz, and "
                                    "racing cars up to 5",
                                    hertz)});
  }
  if (damping < 0.08 || damping > 1.5) {
    warnings.push_back(
        {axle_key(wheel.axle, "damper_ns_per_m"),
         fmt::format("gives a damping ratio of {:.2f}; 0.2 to 0.8 is usual", damping)});
  }
  const double braking = wheel.brake_torque / (wheel.radius() * wheel.tire.static_load);
  if (braking > 0 && braking < 0.2) {
    warnings.push_back({axle_key(wheel.axle, "brake_nm"),
                        fmt::format("can brake this wheel's load at only {:.2f} g", braking)});
  }
}

void check_detail_plausibility(const Wheel& wheel, const AxleParams& axle, Problems& warnings) {
  const std::string tire = axle.tire ? axle_key(wheel.axle, "tire.") : "tire.";
  if (wheel.static_deflection > 0.25 * wheel.radius()) {
    warnings.push_back(
        {tire + "vertical_rate_n_per_m",
         fmt::format("lets the vehicle's weight flatten the tire by {:.2f} m; car tires "
                     "have about 200,000",
                     wheel.static_deflection)});
  }
  if (const double share = wheel.tire.static_load / wheel.tire.nominal_load;
      share < 0.1 || share > 5) {
    warnings.push_back(
        {tire + "nominal_load_n",
         fmt::format("is far from a wheel's load of {:.0f} N", wheel.tire.static_load)});
  }
  if ((axle.bump_stop_m > 0) != (axle.bump_stop_n_per_m > 0)) {
    warnings.push_back(
        {axle_key(wheel.axle, axle.bump_stop_m > 0 ? "bump_stop_m" : "bump_stop_n_per_m"),
         "does nothing alone: a bump stop needs both a length and a rate"});
  } else if (axle.bump_stop_m > 0 && wheel.hub.value().bump_stop_start < wheel.static_compression) {
    warnings.push_back(
        {axle_key(wheel.axle, "bump_stop_m"), "is so long that the vehicle rests on it"});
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

void check_tire(const TireParams& tire, Problems& problems, const std::string& key) {
  if (tire.longitudinal.asymptote_slip <= tire.longitudinal.extremum_slip) {
    problems.push_back({key + ".longitudinal.asymptote_slip", "must be above extremum_slip"});
  }
  if (tire.lateral.asymptote_slip_deg <= tire.lateral.extremum_slip_deg) {
    problems.push_back({key + ".lateral.asymptote_slip_deg", "must be above extremum_slip_deg"});
  }
  check_curve(tire.arcade.front_grip, key + ".arcade.front_grip", problems);
  check_curve(tire.arcade.rear_grip, key + ".arcade.rear_grip", problems);
  if (tire.magic_formula.has_value() != (tire.model == TireModel::kMagicFormula)) {
    problems.push_back(
        {key + ".model", "must be \"magic-formula\" with a magic_formula table, and only then"});
  }
}

void check_axles(const BodyParams& body, const TireParams& tire, std::span<const AxleParams> axles,
                 Problems& problems) {
  if (axles.empty()) {
    problems.push_back({"axle", "needs at least two [[axle]] tables"});
    return;
  }
  for (std::size_t i = 0; i < axles.size(); ++i) check_axle(axles[i], i, tire, problems);
  const auto [rear, front] = std::ranges::minmax(axles, {}, &AxleParams::x_m);
  if (front.x_m - rear.x_m < 0.02) {
    problems.push_back({"axle", "needs at least two [[axle]] tables, one ahead of the other"});
    return;
  }
  const std::vector<Wheel> wheels = build_wheels(body, tire, axles);
  for (const Wheel& wheel : wheels) {
    if (wheel.tire.static_load > 1e-4 * body.mass_kg) continue;
    problems.push_back({axle_key(wheel.axle, "x_m"),
                        "this axle would lift off the ground: the center of mass, from which x_m "
                        "is measured, must lie between the wheels"});
    return;
  }
  check_wheels(body, axles, wheels, problems);
}

void check_power(const PowertrainSpec& powertrain, Problems& problems) {
  const auto& [engine, gearbox, motor] = powertrain;
  if (engine && !gearbox) problems.push_back({"engine", "needs a [gearbox] table too"});
  if (gearbox && !engine) problems.push_back({"gearbox", "needs an [engine] table too"});
  if (engine && motor) problems.push_back({"motor", "takes the place of [engine]: keep only one"});
  if (engine && gearbox) check_transmission(*engine, *gearbox, problems);
  if (motor) check_curve(motor->power_curve, "motor.power_curve", problems);
}

void check_body_plausibility(const BodyParams& body, Problems& warnings) {
  const Vec3& size = body.size_m;
  const double density = body.mass_kg / (size.x * size.y * size.z);
  if (density < 5 || density > 8000) {
    warnings.push_back(
        {"body.mass_kg", fmt::format("is {:.3g} kg for each cubic meter of size_m; a "
                                     "car has about 120",
                                     density)});
  }
  if (body.center_of_mass_height_m > size.z) {
    warnings.push_back({"body.center_of_mass_height_m", "is above the roof"});
  }
  if (body.drag_area_m2 > 2 * size.y * size.z) {
    warnings.push_back({"body.drag_area_m2", "is over twice the area of the vehicle's front"});
  }
  if (!body.inertia_kgm2) return;
  BodyParams solid = body;
  solid.inertia_kgm2.reset();
  const Vec3 share = component_product(build_body(body).inertia, build_body(solid).inverse_inertia);
  if (std::min({share.x, share.y, share.z}) < 0.15 || std::max({share.x, share.y, share.z}) > 4) {
    warnings.push_back(
        {"body.inertia_kgm2",
         fmt::format("is {:.2g}, {:.2g} and {:.2g} times that of a solid box of this "
                     "size; the order is roll, pitch, yaw",
                     share.x, share.y, share.z)});
  }
}

void check_axle_plausibility(const BodyParams& body, const TireParams& tire,
                             std::span<const AxleParams> axles, Problems& warnings) {
  const std::vector<Wheel> wheels = build_wheels(body, tire, axles);
  for (std::size_t i = 0; i < wheels.size(); i = wheels[i].other + 1) {
    check_suspension_plausibility(wheels[i], warnings);
    check_detail_plausibility(wheels[i], axles[wheels[i].axle], warnings);
  }
  if (tire.radius_m > body.size_m.z) {
    warnings.push_back({"tire.radius_m", "is more than the height of the roof"});
  }
  const double wheel_share =
      tire.inertia_kgm2 / square(tire.radius_m) * static_cast<double>(wheels.size()) / body.mass_kg;
  if (wheel_share < 0.002 || wheel_share > 0.5) {
    warnings.push_back(
        {"tire.inertia_kgm2",
         fmt::format("makes the wheels act as {:.2g}% of the vehicle's mass; about 5% "
                     "is usual",
                     100 * wheel_share)});
  }
  if (tire.rolling_resistance > 0.15) {
    warnings.push_back(
        {"tire.rolling_resistance", "is a share of the load; road tires have 0.012"});
  }
  const double wheelbase = wheels.front().probe.hard_point.x - wheels.back().probe.hard_point.x;
  if (wheelbase > 1.2 * body.size_m.x) {
    warnings.push_back({"body.size_m", "the axles are farther apart than the body is long"});
  }
}

void check_engine_plausibility(const BodyParams& body, const EngineParams& engine,
                               Problems& warnings) {
  double power = 0;
  for (const Vec2& point : engine.torque_rpm_nm) {
    power = std::max(power, from_rpm(std::min(point.x, engine.max_rpm)) * point.y);
  }
  const double per_tonne = power / body.mass_kg;  // kW/t
  if (engine.torque_rpm_nm.size() > 1 && (per_tonne < 2 || per_tonne > 1500)) {
    warnings.push_back(
        {"engine.torque_rpm_nm",
         fmt::format("gives {:.3g} kW a tonne, where a family car has about 80; each "
                     "point is [rpm, N·m]",
                     per_tonne)});
  }
}

}  // namespace switchback
