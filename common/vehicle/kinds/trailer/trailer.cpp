#include "common/vehicle/kinds/trailer/trailer.h"

#include <algorithm>

#include "common/core/scalar.h"
#include "common/vehicle/parts/wheel_solver.h"
#include "common/vehicle/vehicle_params.h"

namespace switchback {
namespace {

constexpr double kLegRadius = 0.12;  // m
constexpr double kLegFrequency = 4;  // Hz

bool needs_leg(const TrailerParams& params) {
  return std::ranges::none_of(params.axles, [](const AxleParams& axle) { return axle.x_m > 0; });
}

// With all its axles behind the center of mass, a parked trailer rests on a leg under its drawbar.
std::vector<AxleParams> axles_with_leg(const TrailerParams& params, const VehicleParams& whole) {
  std::vector<AxleParams> axles = params.axles;
  if (!needs_leg(params) || axles.empty()) return axles;
  const double x = 0.85 * whole.towing.coupler_m.value_or(Vec3{}).x;
  const double behind = -std::ranges::min(axles, {}, &AxleParams::x_m).x_m;
  const double mass = whole.body.mass_kg * std::max(behind / (behind + x + 1e-9), 0.05);
  const double angular_frequency = 2 * kPi * kLegFrequency;
  axles.push_back({.x_m = x,
                   .spring_n_per_m = mass * angular_frequency * angular_frequency,
                   .damper_ns_per_m = 2 * mass * angular_frequency,
                   .travel_m = 2 * kLegRadius,
                   .brake_nm = whole.body.mass_kg * kGravity * kLegRadius,
                   .left = {.radius_m = kLegRadius}});
  return axles;
}

}  // namespace

void Trailer::check(const Params& params, const VehicleParams& whole, Problems& problems) {
  check_tire(params.tire, problems);
  if (!whole.towing.coupler_m || whole.towing.coupler_m->x < 0.1) {
    problems.add("towing.coupler_m", "a trailer needs a coupler, ahead of its center of mass");
  } else if (params.axles.empty() || 2 * params.axles.size() >= kMaxWheels) {
    problems.add("axle", "a trailer has from 1 to 11 [[axle]] tables");
  } else if (std::ranges::min(params.axles, {}, &AxleParams::x_m).x_m > -0.01) {
    problems.add("axle[0].x_m", "an axle must lie behind the center of mass");
  } else {
    check_axles(whole.body, params.tire, axles_with_leg(params, whole), problems);
  }
}

Trailer::Trailer(const Params& params, const VehicleParams& whole)
    : KindOnWheels(build_wheels(whole.body, params.tire, axles_with_leg(params, whole))),
      has_leg_(needs_leg(params)) {}

VehicleSpec Trailer::spec(const Params& params, const BodyParams& body) const {
  VehicleSpec spec = spec_on_wheels(body, std::span(wheels_).subspan(has_leg_ ? 1 : 0));
  spec.rest_height = spec_on_wheels(body, wheels_).rest_height;
  spec.radius = std::max(spec.radius, length(wheels_[0].probe.hard_point) + kLegRadius);
  spec.wheels = {.tire = params.tire, .axles = params.axles, .has_parking_leg = has_leg_};
  return spec;
}

void Trailer::step(State& state, StepContext& step) const {
  const std::optional<double> tow_brake = step.surroundings.tow_brake;
  const bool leg_raised = has_leg_ && tow_brake;
  if (leg_raised) step.surroundings.ground[0].contacts = 0;
  WheelSolver solver(wheels_, state.wheels, step);
  solver.set_demands([&](std::size_t i) {
    const double brake = i == 0 && has_leg_ ? 1 : tow_brake.value_or(1);
    return WheelDemand{.brake = brake * wheels_[i].brake_torque, .anti_lock = true};
  });
  Couplings none;
  solver.solve(none, 0);
  if (step.telemetry == nullptr) return;
  step.telemetry->braking = tow_brake.value_or(0) > 0;
  if (leg_raised) step.telemetry->wheels[0].hub = wheels_[0].probe.hard_point;
}

}  // namespace switchback
