#include "common/vehicle/parts/tire.h"

#include "common/core/scalar.h"
#include "common/core/trig.h"

namespace switchback {
namespace {

constexpr double kArcadeRate = 60;    // Hz; the arcade grip is a share cancelled in 1/60 s
constexpr double kArcadeSlip = 0.05;  // the slip ratio at which an arcade tire reaches its limit
constexpr double kMostCancelled = 0.99;

double slope_of(double angle_deg) { return trig::tan(radians(std::min(angle_deg, 89.0))); }

// Below, `s` is slip in units of the extremum's. The rise is 1 - (1 - s)³; this is that over s.
double rise_over_slip(double s) { return 3 + s * (s - 3); }

double fallen_grip(const SlipCurve& curve, double s) {
  const double past = (s - 1) * curve.extremum_slip / (curve.asymptote_slip - curve.extremum_slip);
  return mix(curve.extremum_grip, curve.asymptote_grip, smoothstep(past));
}

// Combined slip: both curves are read at the length of the two normalized slips, and the force
// divides between the directions as the slips do.
Grip slip_curve_grip(const Tire& tire, Vec2 slip, double speed) {
  const Vec2 per_speed{1 / (speed * tire.along.extremum_slip),
                       1 / (speed * tire.across.extremum_slip)};
  const double s = length(Vec2{slip.x * per_speed.x, slip.y * per_speed.y});
  const Vec2 limit = s <= 1 ? Vec2{tire.along.extremum_grip, tire.across.extremum_grip}
                            : Vec2{fallen_grip(tire.along, s), fallen_grip(tire.across, s)};
  return {Vec2{limit.x * per_speed.x, limit.y * per_speed.y} * rise_over_slip(std::min(s, 1.0)),
          limit};
}

// Force is load times sideways over forward speed, in a straight line up to the friction limit.
Grip offroad_grip(const Tire& tire, double speed) {
  const Vec2 limit{tire.along.extremum_grip, tire.across.extremum_grip};
  return {
      {limit.x / (speed * tire.along.extremum_slip), limit.y / (speed * tire.across.extremum_slip)},
      limit};
}

// A damper that leaves 1 / (1 + c t / m) of a speed after t cancels the share g when
// c / m = g / ((1 - g) t). The mass on a tire is its load over gravity.
Grip arcade_grip(const Tire& tire, Vec2 slip, double speed) {
  const double sideways = std::abs(slip.y) / length(Vec2{speed, slip.y});
  const double share = std::min(value_at(tire.arcade_grip, sideways), kMostCancelled);
  const Vec2 limit{tire.along.extremum_grip, tire.across.extremum_grip};
  return {{limit.x / (speed * kArcadeSlip), share / (1 - share) * (kArcadeRate / kGravity)}, limit};
}

SlipCurve level_curve(double slip, double grip) { return {slip, grip, 2 * slip, grip}; }

SlipCurve scaled(SlipCurve curve, double factor) {
  curve.extremum_grip *= factor;
  curve.asymptote_grip *= factor;
  return curve;
}

}  // namespace

double SlipCurve::grip_at(double slip) const {
  const double s = std::abs(slip) / extremum_slip;
  return s <= 1 ? extremum_grip * s * rise_over_slip(s) : fallen_grip(*this, s);
}

Tire build_tire(const TireParams& params, double static_load, bool front, Vec2 factors) {
  const LongitudinalCurve& x = params.longitudinal;
  const LateralCurve& y = params.lateral;
  SlipCurve along{x.extremum_slip, x.extremum_grip, x.asymptote_slip, x.asymptote_grip};
  SlipCurve across{slope_of(y.extremum_slip_deg), y.extremum_grip, slope_of(y.asymptote_slip_deg),
                   y.asymptote_grip};
  if (params.model == TireModel::kOffroad) {
    along = across =
        level_curve(params.offroad.grip / params.offroad.side_stiffness, params.offroad.grip);
  } else if (params.model == TireModel::kArcade) {
    along = across = level_curve(kArcadeSlip, params.arcade.max_grip);
  }
  return {.model = params.model,
          .along = scaled(along, factors.x),
          .across = scaled(across, factors.y),
          .arcade_grip = front ? params.arcade.front_grip : params.arcade.rear_grip,
          .static_load = static_load,
          .load_sensitivity = params.load_sensitivity,
          .max_load = params.max_load_factor * static_load,
          .holds = params.low_speed_hold};
}

Grip grip_for(const Tire& tire, Vec2 slip, double rolling_speed, Vec2 friction) {
  const double speed = std::max(std::abs(rolling_speed), kCreepSpeed);
  Grip grip;
  switch (tire.model) {
    case TireModel::kSlipCurves:
      grip = slip_curve_grip(tire, slip, speed);
      break;
    case TireModel::kOffroad:
      grip = offroad_grip(tire, speed);
      break;
    case TireModel::kArcade:
      grip = arcade_grip(tire, slip, speed);
      break;
  }
  return {{grip.stiffness.x * friction.x, grip.stiffness.y * friction.y},
          {grip.limit.x * friction.x, grip.limit.y * friction.y}};
}

}  // namespace switchback
