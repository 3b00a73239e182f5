#include "common/ai/driving/handling_estimate.h"

#include <algorithm>

#include "common/core/scalar.h"
#include "common/vehicle/parts/wheel.h"
#include "common/vehicle/vehicle_params.h"

namespace switchback {
namespace {

// Of what would tip a rigid vehicle. Body roll and bumps take the rest.
constexpr double kTippingShare = 0.8;
constexpr double kLeaningShare = 0.65;  // of a leaning vehicle's limits, near which it weaves
constexpr double kRudderTurningLengths = 2.5;
constexpr double kArcadeSlipAngle = 0.04;  // such a tire hardly slips

void estimate_from_wheels(const BodyParams& body, const TireParams& tire,
                          std::span<const AxleParams> axles, HandlingEstimate& handling) {
  const std::vector<Wheel> wheels = build_wheels(body, tire, axles);
  const double front_x = wheels.front().probe.hard_point.x;
  const double rear_x = wheels.back().probe.hard_point.x;
  double half_track = 0;
  handling.rear_load = handling.rear_brake = handling.driven_load = 0;
  handling.side_grip = handling.long_grip = kGripRule.max;
  for (const Wheel& wheel : wheels) {
    const Vec2 at = wheel.probe.hard_point.xy();
    const double load = wheel.tire.static_load / (body.mass_kg * kGravity);
    const double brake = wheel.brake_torque / (wheel.radius() * body.mass_kg);
    handling.wheels.push_back({at, wheel.radius(), wheel.driven, wheel.other});
    handling.full_brake += brake;
    handling.side_grip = std::min(handling.side_grip, wheel.tire.across.extremum_grip);
    handling.long_grip = std::min(handling.long_grip, wheel.tire.along.extremum_grip);
    half_track = std::max(half_track, std::abs(at.y));
    if (at.x < (front_x + rear_x) / 2) {
      handling.rear_load += load;
      handling.rear_brake += brake;
    }
    if (wheel.driven) {
      handling.driven_load += load;
      handling.driven_radius = wheel.radius();
    }
  }
  const double height = body.center_of_mass_height_m;
  handling.full_brake = std::max(handling.full_brake, 0.1);
  handling.rear_brake /= handling.full_brake;
  handling.load_transfer = height / std::max(front_x - rear_x, 0.1);
  handling.max_cornering = kTippingShare * kGravity * half_track / height;
  handling.max_braking = std::min(
      handling.full_brake, kTippingShare * kGravity * handling.rear_load / handling.load_transfer);
  handling.side_grip *= 1 - tire.load_sensitivity / 2;
  handling.rolling_resistance = tire.rolling_resistance;
  const Tire& front = wheels.front().tire;
  handling.peak_slip_angle =
      tire.model == TireModel::kArcade ? kArcadeSlipAngle : std::atan(front.across.extremum_slip);
  handling.linear_tires = tire.model == TireModel::kOffroad || tire.model == TireModel::kArcade;
  // A linear tire needs all of its slip to grip, and loses nothing past it.
  handling.peak_slip_ratio =
      std::max(front.along.extremum_slip, 0.1) * (handling.linear_tires ? 1.5 : 1);
  handling.pivot_x = front_x;
}

}  // namespace

HandlingEstimate::HandlingEstimate(const VehicleParams& params, const VehicleSpec& spec)
    : max_cornering(kGravity * spec.grip),
      max_braking(kGravity * spec.grip / 2),
      drag(kAirDensity / 2 * params.body.drag_area_m2 / params.body.mass_kg) {
  const double mass = params.body.mass_kg;
  if (spec.wheels && spec.locomotion != Locomotion::kNone) {
    estimate_from_wheels(params.body, spec.wheels->tire, spec.wheels->axles, *this);
    side_grip *= 1 - 0.8 * spec.wheels->turn_grip_loss;
    pivot_x = spec.steers_wheels() ? pivot_x - spec.wheelbase : 0;
  }
  if (spec.wheels && spec.steers_wheels()) {
    lock = spec.wheels->lock_by_speed;
    for (Vec2& point : lock) point.y = saturate(point.y) * spec.max_steer;
    tightest_radius = spec.wheelbase / std::tan(std::max(spec.max_steer, 0.02));
  }
  if (spec.locomotion == Locomotion::kLeaningWheels) {
    max_cornering = kLeaningShare * kGravity * spec.grip;
    max_braking *= kLeaningShare;
    side_grip *= kLeaningShare;
    long_grip *= kLeaningShare;
    lean_reach = spec.wheelbase * kGravity * std::sin(std::atan(spec.grip));
  } else if (spec.locomotion == Locomotion::kFans) {
    max_cornering = (spec.thrust.sideways + spec.thrust.forward / 4) / mass;
    max_braking = spec.thrust.reverse / mass;
  } else if (spec.locomotion == Locomotion::kPropeller) {
    tightest_radius = kRudderTurningLengths * params.body.size_m.x;
    max_cornering = std::clamp(square(spec.top_speed) / 60, 0.5, 3.0);  // a fast hull is nimble
    max_braking = spec.thrust.reverse / mass;
  }
}

double HandlingEstimate::cornering(double friction) const {
  const double tires = wheels.empty() ? max_cornering : kGravity * side_grip * friction;
  return std::max(std::min(tires, max_cornering), 0.05);
}

// At a deceleration of d g, the rear carries rear_load - transfer × d of the weight and is asked
// for rear_brake × d, and the front has the rest of each.
double HandlingEstimate::braking(double friction) const {
  if (wheels.empty()) return std::max(max_braking, 0.05);
  const double grip = long_grip * friction;
  const double rear = rear_load / std::max(rear_brake + grip * load_transfer, 1e-3);
  const double front = (1 - rear_load) / std::max(1 - rear_brake - grip * load_transfer, 1e-3);
  return std::max(std::min(kGravity * grip * std::min({rear, front, 1.0}), max_braking), 0.05);
}

double HandlingEstimate::traction(double friction) const {
  return kGravity * long_grip * friction * driven_load;
}

// A rider steers no harder than the greatest lean can balance.
double HandlingEstimate::lock_at(double speed) const {
  const double leaning = lean_reach > 0 ? std::atan2(lean_reach, square(speed)) : kPi;
  return std::max(std::min(value_at(lock, std::abs(speed)), leaning), 1e-4);
}

// A slip curve rises as 1 - (1 - s)³.
double HandlingEstimate::slip_angle_for(double share) const {
  const double size = saturate(std::abs(share));
  return sign(share) * peak_slip_angle * (linear_tires ? size : 1 - std::cbrt(1 - size));
}

}  // namespace switchback
