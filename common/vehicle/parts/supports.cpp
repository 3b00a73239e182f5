#include "common/vehicle/parts/supports.h"

#include <array>

#include "common/core/scalar.h"
#include "common/vehicle/parts/wheel_solver.h"

namespace switchback {
namespace {

// The cast starts one radius above a hard point, so this is how deep a support can be and get out.
constexpr double kSupportRadius = 0.4;
constexpr double kLocked = 1e12;  // N·m

}  // namespace

std::vector<Wheel> build_supports(const BodyParams& body, const SupportParams& params,
                                  bool ride_on_water) {
  const double mass = body.mass_kg / 4;
  const double angular_frequency = 2 * kPi * params.frequency_hz;
  const AxleParams front{
      .x_m = params.spread_m.x / 2,
      .track_m = params.spread_m.y,
      .spring_n_per_m = mass * angular_frequency * angular_frequency,
      .damper_ns_per_m = 2 * params.damping_ratio * mass * angular_frequency,
      .travel_m = kGravity / (angular_frequency * angular_frequency) + params.bump_travel_m};
  AxleParams rear = front;
  rear.x_m = -front.x_m;
  const TireParams foot{.radius_m = kSupportRadius,
                        .width_m = 0.01,
                        .inertia_kgm2 = mass,
                        .contact = WheelShape::kRay,
                        .model = TireModel::kOffroad,
                        .offroad = {.grip = 1, .side_stiffness = 20}};
  std::vector<Wheel> supports = build_wheels(body, foot, std::array{front, rear});
  for (Wheel& support : supports) {
    support.probe.sinkage = 0;
    support.probe.rides_on_water = ride_on_water;
  }
  return supports;
}

void solve_supports(const WheelSet& supports, double friction, WheelStates& states,
                    StepContext& step) {
  WheelSolver solver(supports, states, step);
  solver.set_demands([&](std::size_t /*wheel*/) {
    return WheelDemand{.brake = kLocked, .grip = {friction, friction}};
  });
  Couplings none;
  solver.solve(none, 0);
}

}  // namespace switchback
