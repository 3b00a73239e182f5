#include "common/vehicle/parts/wheel.h"

#include <algorithm>
#include <numeric>
#include <utility>

#include "common/core/scalar.h"
#include "common/core/trig.h"
#include "common/vehicle/parts/body.h"

namespace switchback {
namespace {

constexpr double kDefaultPushOut = 15;       // times the static load
constexpr double kBottomedClearance = 0.04;  // m under the chassis with every wheel on its stop

// The wheel, with its hard point for now where the hub rests.
Wheel place_wheel(const BodyParams& body, const TireParams& tire, const AxleParams& axle,
                  const WheelParams& own, double side) {
  const double radius = own.radius_m.value_or(tire.radius_m);
  const Vec3 hub = Vec3{axle.x_m, side * axle.track_m / 2, radius} + own.offset_m;
  // The bias lengthens the spring below a hard point that stays put.
  const double travel = axle.travel_m + axle.suspension_bias_m;
  return {
      .probe = {.hard_point = to_body_frame(body, hub),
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
      .axis_normals = tire.suspension_axis_normals};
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
  const Suspension& suspension = wheel.suspension;
  return std::max(0.0, suspension.travel - wheel.tire.static_load / suspension.spring);
}

}  // namespace

std::vector<Wheel> build_wheels(const BodyParams& body, const TireParams& tire,
                                std::span<const AxleParams> axles) {
  std::vector<std::size_t> order(axles.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::sort(order, {}, [&](std::size_t i) { return std::pair{-axles[i].x_m, i}; });

  std::vector<Wheel> wheels;
  for (const std::size_t index : order) {
    const AxleParams& axle = axles[index];
    const std::size_t left = wheels.size();
    wheels.push_back(place_wheel(body, tire, axle, axle.left, 1));
    if (axle.track_m > 0) wheels.push_back(place_wheel(body, tire, axle, axle.right, -1));
    wheels[left].axle = wheels.back().axle = index;
    wheels[left].other = wheels.size() - 1;
    wheels.back().other = left;
  }

  const std::vector<double> loads = static_loads(wheels, body.mass_kg * kGravity);
  const double middle = (axles[order.front()].x_m + axles[order.back()].x_m) / 2;
  for (std::size_t i = 0; i < wheels.size(); ++i) {
    Wheel& wheel = wheels[i];
    const AxleParams& axle = axles[wheel.axle];
    const WheelParams& own = wheel.other >= i ? axle.left : axle.right;
    Suspension& suspension = wheel.suspension;
    wheel.tire = build_tire(tire, loads[i], axle.x_m > middle,
                            {own.longitudinal_factor, own.lateral_factor});
    suspension.sprung_mass = loads[i] / kGravity;
    suspension.max_push_out = axle.max_push_out_n.value_or(kDefaultPushOut * loads[i]);
    wheel.probe.hard_point.z += std::max(0.0, axle.travel_m - loads[i] / suspension.spring);
  }
  return wheels;
}

WheelStates rolling_wheels(std::span<const Wheel> wheels, double speed) {
  WheelStates states;
  for (const Wheel& wheel : wheels) {
    states.push_back({static_cast<float>(clamp_abs(speed / wheel.radius(), kMaxShaftSpeed))});
  }
  return states;
}

void add_probes(std::span<const Wheel> wheels, Probes& probes) {
  for (const Wheel& wheel : wheels) probes.push_back(wheel.probe);
}

Outline outline_on_wheels(const BodyParams& body, std::span<const Wheel> wheels) {
  const double ground = to_body_frame(body, {}).z;
  Outline outline;
  Box hubs;
  double clearance = 0;
  for (const Wheel& wheel : wheels) {
    const Probe& probe = wheel.probe;
    const double bottomed = probe.hard_point.z - probe.radius - ground;
    hubs = hubs.with(probe.hard_point);
    clearance = std::max({clearance, 0.4 * probe.radius, bottomed + kBottomedClearance});
    const double lowest_hub = length(probe.hard_point - kUp * probe.travel);
    outline.radius = std::max(outline.radius, lowest_hub + probe.radius + probe.half_width);
    const double share = wheel.tire.static_load / (body.mass_kg * kGravity);
    outline.rest_height += share * (room_to_stop(wheel) + probe.radius - probe.hard_point.z);
    outline.grip += share * wheel.tire.across.extremum_grip;
  }
  outline.chassis = chassis_box(body, hubs.center().x + body.center_of_mass_offset_m.x, clearance);
  // Wheels feel nothing from the side, so the chassis is at least as wide as they stand.
  const double half_width = wheels.front().probe.half_width;
  outline.chassis.min.y = std::min(outline.chassis.min.y, hubs.min.y - half_width);
  outline.chassis.max.y = std::max(outline.chassis.max.y, hubs.max.y + half_width);
  const Vec3 corner = highest(absolute(outline.chassis.min), absolute(outline.chassis.max));
  outline.radius = std::max(outline.radius, length(corner));
  return outline;
}

}  // namespace switchback
