#include "common/vehicle/parts/wheel.h"

#include <algorithm>
#include <numeric>
#include <utility>

#include "common/core/assert.h"
#include "common/core/scalar.h"
#include "common/core/trig.h"
#include "common/vehicle/parts/body.h"

namespace switchback {
namespace {

constexpr double kDefaultPushOut = 15;       // times the static load
constexpr double kBottomedClearance = 0.04;  // m under the chassis with every wheel on its stop
constexpr double kRigidTire = 100;           // times the spring's rate
// Times critical, under the load, so that it does not bounce.
constexpr double kRigidTireDamping = 2;
constexpr double kMaxLinkSlope = 1;

// The wheel, with its hard point for now where the hub rests.
Wheel place_wheel(const BodyParams& body, const TireParams& tire, const AxleParams& axle,
                  const WheelParams& own, double side) {
  const double radius = own.radius_m.value_or(tire.radius_m);
  const Vec3 hub = Vec3{axle.x_m, side * axle.track_m / 2, radius} + own.offset_m;
  // The bias lengthens the spring below a hard point that stays put.
  const double travel = axle.travel_m + axle.suspension_bias_m;
  const double out = axle.track_m > 0 ? side : 0;
  const trig::SinCos toe = trig::sin_cos(-out * radians(axle.toe_deg));
  return {
      .probe = {.hard_point = to_body_frame(body, hub),
                .heading = {toe.cos, toe.sin + 0.0},
                .radius = radius,
                .half_width = tire.width_m / 2,
                .travel = travel,
                .is_ray = tire.contact == WheelShape::kRay,
                .min_up = trig::cos(radians(tire.max_slope_deg))},
      .suspension = {.spring = axle.spring_n_per_m,
                     .anti_roll = axle.track_m > 0 ? axle.anti_roll_n_per_m : 0,
                     .bump_damper = axle.bump_damper_ns_per_m.value_or(axle.damper_ns_per_m),
                     .rebound_damper = axle.rebound_damper_ns_per_m.value_or(axle.damper_ns_per_m),
                     .travel = travel},
      .inertia = tire.inertia_kgm2,
      .rolling_resistance = tire.rolling_resistance,
      .max_steer = radians(axle.max_steer_deg) * own.steer_factor,
      .brake_torque = axle.brake_nm,
      .handbrake_torque = axle.handbrake_nm,
      .handbrake_grip = 1 - axle.handbrake_grip_loss,
      .driven = own.driven.value_or(axle.driven),
      .axis_normals = tire.suspension_axis_normals,
      .downforce = kAirDensity / 2 * axle.downforce_area_m2 / (axle.track_m > 0 ? 2 : 1),
      .lean = out * radians(axle.camber_deg),
      .lean_gain = out * radians(axle.camber_gain_deg_per_m),
      .caster_trail = axle.caster_trail_m};
}

// A rigid body compresses its springs by a + b x + c y. Measured from the springs' own centroid, a
// follows from the weight alone, and b and c from the two moments. A direction in which the wheels
// have no spread (a single axle, or wheels in line) carries no moment.
std::vector<double> static_loads(std::span<const Wheel> wheels, double weight) {
  double total = 0;
  Vec2 centroid;
  for (const Wheel& wheel : wheels) {
    total += wheel.suspension.spring;
    centroid = centroid + wheel.probe.hard_point.xy() * wheel.suspension.spring;
  }
  centroid = centroid * (1 / total);
  double xx = 1e-12 * total;
  double yy = 1e-12 * total;
  double xy = 0;
  for (const Wheel& wheel : wheels) {
    const Vec2 at = wheel.probe.hard_point.xy() - centroid;
    xx += wheel.suspension.spring * at.x * at.x;
    yy += wheel.suspension.spring * at.y * at.y;
    xy += wheel.suspension.spring * at.x * at.y;
  }
  const Vec2 tilt = Vec2{xy * centroid.y - yy * centroid.x, xy * centroid.x - xx * centroid.y} *
                    (weight / (xx * yy - xy * xy));
  std::vector<double> loads;
  for (const Wheel& wheel : wheels) {
    const Vec2 at = wheel.probe.hard_point.xy() - centroid;
    loads.push_back(wheel.suspension.spring * (weight / total + dot(tilt, at)));
  }
  return loads;
}

double room_to_stop(const Wheel& wheel) {
  return std::max(0.0, wheel.suspension.travel - wheel.static_compression) -
         wheel.static_deflection;
}

const TireParams& tire_of(const AxleParams& axle, const TireParams& usual) {
  return axle.tire ? *axle.tire : usual;
}

bool needs_hub(const AxleParams& axle, const TireParams& tire) {
  return tire.vertical_rate_n_per_m || axle.damper_mps_n || axle.solid_spring_track_m ||
         axle.roll_center_height_m != 0 || axle.anti_dive != 0 || axle.anti_squat != 0 ||
         axle.unsprung_mass_kg + axle.spring_progression_n_per_m2 + axle.bump_stop_n_per_m > 0;
}

// `transfer` is the load that a unit of forward force moves onto this wheel's end of the vehicle.
// An anti-dive of 1 carries all of it, whatever this wheel's share of the braking.
Hub build_hub(const Wheel& wheel, const AxleParams& axle, const TireParams& tire, double transfer,
              double brake_share, double drive_share) {
  const double half_track = sign(wheel.probe.hard_point.y) * axle.track_m / 2;
  const auto link = [](double rise, double run) {
    return run == 0 ? 0 : clamp_abs(rise / run, kMaxLinkSlope);
  };
  const bool is_solid = axle.solid_spring_track_m && axle.track_m > 0;
  const double side_lift = link(-axle.roll_center_height_m, half_track);
  const double tire_rate = tire.vertical_rate_n_per_m.value_or(kRigidTire * axle.spring_n_per_m);
  const double critical = 2 * std::sqrt(tire_rate * std::max(wheel.suspension.sprung_mass, 0.0));
  return {
      .mass = axle.unsprung_mass_kg,
      .tire_rate = tire_rate,
      .tire_damper = tire.vertical_rate_n_per_m ? tire.vertical_damping_ns_per_m
                                                : kRigidTireDamping * critical,
      .progression = axle.spring_progression_n_per_m2,
      .bump_stop_start = std::max(0.0, wheel.suspension.travel - axle.bump_stop_m),
      .bump_stop_rate = axle.bump_stop_n_per_m,
      .damper = axle.damper_mps_n.value_or(Curve()),
      .is_solid = is_solid,
      .spring_spread = is_solid ? *axle.solid_spring_track_m / axle.track_m : 1,
      .side_lift = side_lift,
      .brake_lift = link(axle.anti_dive * transfer, brake_share),
      .drive_lift = link(axle.anti_squat * transfer, drive_share),
      .sway = clamp_abs(wheel.radius() * (is_solid ? -1 / half_track : wheel.lean_gain) - side_lift,
                        kMaxLinkSlope)};
}

// Solves k x + p x² = the load on the spring.
void settle_under_load(Wheel& wheel, double load) {
  const double spring = wheel.suspension.spring;
  wheel.static_compression = load / spring;
  if (!wheel.hub) return;
  const double sprung = std::max(0.0, load - wheel.hub->mass * kGravity);
  wheel.static_compression =
      2 * sprung / (spring + std::sqrt(square(spring) + 4 * wheel.hub->progression * sprung));
  wheel.static_deflection = std::max(load, 0.0) / wheel.hub->tire_rate;
}

// By Bekker's theory, with an exponent of 1, a wheel of width b and diameter D sinks by
// (1.5 W / (b k √D))^(2/3). This is all of that but the soil's k.
double sinkage_of(const WheelProbe& probe, double load) {
  return square(trig::cube_root(1.5 * std::max(load, 0.0) /
                                (2 * probe.half_width * std::sqrt(2 * probe.radius))));
}

void share_flags(std::span<Wheel> wheels) {
  for (const auto flag : {&Tire::is_load_sensitive, &Tire::has_steepness, &Tire::is_detailed}) {
    const bool any =
        std::ranges::any_of(wheels, [&](const Wheel& wheel) { return wheel.tire.*flag; });
    for (Wheel& wheel : wheels) wheel.tire.*flag = any;
  }
  const bool any =
      std::ranges::any_of(wheels, [](const Wheel& wheel) { return wheel.downforce != 0; });
  for (Wheel& wheel : wheels) wheel.has_downforce = any;
}

}  // namespace

std::vector<Wheel> build_wheels(const BodyParams& body, const TireParams& tire,
                                std::span<const AxleParams> axles) {
  SB_ASSERT(!axles.empty());
  std::vector<std::size_t> order(axles.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::sort(order, {}, [&](std::size_t i) { return std::pair{-axles[i].x_m, i}; });

  std::vector<Wheel> wheels;
  for (const std::size_t index : order) {
    const AxleParams& axle = axles[index];
    const std::size_t left = wheels.size();
    wheels.push_back(place_wheel(body, tire_of(axle, tire), axle, axle.left, 1));
    if (axle.track_m > 0)
      wheels.push_back(place_wheel(body, tire_of(axle, tire), axle, axle.right, -1));
    wheels[left].axle = wheels.back().axle = index;
    wheels[left].other = wheels.size() - 1;
    wheels.back().other = left;
  }

  const std::vector<double> loads = static_loads(wheels, body.mass_kg * kGravity);
  const double middle = (axles[order.front()].x_m + axles[order.back()].x_m) / 2;
  const bool has_hubs = std::ranges::any_of(
      axles, [&](const AxleParams& axle) { return needs_hub(axle, tire_of(axle, tire)); });
  const double transfer =
      body.center_of_mass_height_m / (axles[order.front()].x_m - axles[order.back()].x_m);
  // Of the whole vehicle's, on the wheels at one end.
  const auto share_of = [&](bool front, const auto& amount) {
    Vec2 sums;
    for (const Wheel& wheel : wheels)
      sums = sums + Vec2{(axles[wheel.axle].x_m > middle) == front ? 1.0 : 0.0, 1} * amount(wheel);
    return sums.y > 0 ? sums.x / sums.y : 0;
  };
  for (std::size_t i = 0; i < wheels.size(); ++i) {
    Wheel& wheel = wheels[i];
    const AxleParams& axle = axles[wheel.axle];
    const bool front = axle.x_m > middle;
    const WheelParams& own = wheel.other >= i ? axle.left : axle.right;
    Suspension& suspension = wheel.suspension;
    wheel.tire = build_tire(tire_of(axle, tire), loads[i], front,
                            {own.longitudinal_factor, own.lateral_factor});
    suspension.sprung_mass = loads[i] / kGravity;
    suspension.max_push_out = axle.max_push_out_n.value_or(kDefaultPushOut * loads[i]);
    if (has_hubs) {
      wheel.hub = build_hub(wheel, axle, tire_of(axle, tire), front ? -transfer : transfer,
                            share_of(front, [](const Wheel& each) { return each.brake_torque; }),
                            share_of(front, [&](const Wheel& each) {
                              return each.driven ? axles[each.axle].torque_share : 0;
                            }));
    }
    settle_under_load(wheel, loads[i]);
    wheel.probe.hard_point.z +=
        std::max(0.0, axle.travel_m - wheel.static_compression) - wheel.static_deflection;
    wheel.probe.sinkage = sinkage_of(wheel.probe, loads[i]);
  }
  share_flags(wheels);
  return wheels;
}

WheelStates rolling_wheels(std::span<const Wheel> wheels, double speed) {
  WheelStates states;
  for (const Wheel& wheel : wheels) {
    states.push_back({static_cast<float>(clamp_abs(speed / wheel.radius(), kMaxShaftSpeed))});
  }
  return states;
}

VehicleSpec spec_on_wheels(const BodyParams& body, std::span<const Wheel> wheels) {
  SB_ASSERT(!wheels.empty());
  const double ground = to_body_frame(body, {}).z;
  VehicleSpec spec;
  Box hubs;
  double clearance = 0;
  for (const Wheel& wheel : wheels) {
    const WheelProbe& probe = wheel.probe;
    const double bottomed = probe.hard_point.z - probe.radius - ground;
    hubs = hubs.with(probe.hard_point);
    clearance = std::max({clearance, 0.4 * probe.radius, bottomed + kBottomedClearance});
    const double lowest_hub = length(probe.hard_point - kUp * probe.travel);
    spec.radius = std::max(spec.radius, lowest_hub + probe.radius + probe.half_width);
    const double share = wheel.tire.static_load / (body.mass_kg * kGravity);
    spec.rest_height += share * (room_to_stop(wheel) + probe.radius - probe.hard_point.z);
    spec.grip += share * wheel.tire.across.extremum_grip;
  }
  spec.chassis = chassis_box(body, hubs.center().x + body.center_of_mass_offset_m.x, clearance);
  // Tires do not meet other vehicles from the side, so the chassis is at least as wide as they
  // stand.
  const double half_width = wheels.front().probe.half_width;
  spec.chassis.min.y = std::min(spec.chassis.min.y, hubs.min.y - half_width);
  spec.chassis.max.y = std::max(spec.chassis.max.y, hubs.max.y + half_width);
  const Vec3 corner = component_max(absolute(spec.chassis.min), absolute(spec.chassis.max));
  spec.radius = std::max(spec.radius, length(corner));
  return spec;
}

}  // namespace switchback
