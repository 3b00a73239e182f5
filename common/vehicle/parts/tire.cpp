#include "common/vehicle/parts/tire.h"

#include "common/core/scalar.h"
#include "common/core/trig.h"

namespace switchback {
namespace {

constexpr double kArcadeSlip = 0.05;  // the slip ratio at which an arcade tire reaches its limit

double slope_of(double angle_deg) { return trig::tan(radians(std::min(angle_deg, 89.0))); }

SlipCurve level_curve(double slip, double grip) { return {slip, grip, 2 * slip, grip}; }

SlipCurve scaled(SlipCurve curve, double factor) {
  curve.extremum_grip *= factor;
  curve.asymptote_grip *= factor;
  return curve;
}

}  // namespace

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

}  // namespace switchback
