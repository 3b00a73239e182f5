#include "common/vehicle/parts/tire.h"

#include "common/core/scalar.h"
#include "common/core/trig.h"
#include "common/vehicle/parts/magic_formula.h"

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

// Force over load for each unit of slip, at no slip.
double stiffness_of(const SlipCurve& curve, TireModel model) {
  const double usual = model == TireModel::kSlipCurves ? 3 : 1;
  return (curve.steepness > 0 ? curve.steepness : usual) * curve.extremum_grip /
         curve.extremum_slip;
}

}  // namespace

Tire build_tire(const TireParams& params, double static_load, bool front, Vec2 factors) {
  const LongitudinalCurve& x = params.longitudinal;
  const LateralCurve& y = params.lateral;
  SlipCurve along{x.extremum_slip, x.extremum_grip, x.asymptote_slip, x.asymptote_grip};
  SlipCurve across{slope_of(y.extremum_slip_deg), y.extremum_grip, slope_of(y.asymptote_slip_deg),
                   y.asymptote_grip};
  Tire tire{.model = params.model,
            .arcade_grip = front ? params.arcade.front_grip : params.arcade.rear_grip,
            .static_load = static_load,
            .load_sensitivity = params.load_sensitivity,
            .max_load = params.max_load_factor * static_load,
            .holds = params.low_speed_hold,
            .nominal_load = params.nominal_load_n.value_or(static_load),
            .stiffness_load_sensitivity =
                params.stiffness_load_sensitivity.value_or(params.load_sensitivity),
            .relaxation_length = params.relaxation_length_m,
            .roll_moves_contact = params.roll_moves_contact};
  if (params.model == TireModel::kOffroad) {
    along = across =
        level_curve(params.offroad.grip / params.offroad.side_stiffness, params.offroad.grip);
  } else if (params.model == TireModel::kArcade) {
    along = across = level_curve(kArcadeSlip, params.arcade.max_grip);
  } else if (params.model == TireModel::kMagicFormula) {
    MagicFormulaParams& formula =
        tire.magic_formula.emplace(params.magic_formula.value_or(MagicFormulaParams()));
    formula.fnomin = formula.fnomin.value_or(tire.nominal_load);
    const MagicFormulaSummary summary = summarize(formula, static_load);
    along = summary.along;
    across = summary.across;
    tire.camber_slip = summary.camber_slip;
    tire.trail = std::clamp(formula.qdz1, 0.0, 0.5) * params.radius_m;
  } else {
    const auto steepness = [&](const SlipCurve& curve, double stiffness) {
      return stiffness / tire.nominal_load * curve.extremum_slip / curve.extremum_grip;
    };
    along.steepness = steepness(along, x.stiffness_n.value_or(0));
    across.steepness = steepness(across, degrees(y.stiffness_n_per_deg.value_or(0)));
  }
  if (const auto camber = params.camber_stiffness_n_per_deg) {
    tire.camber_slip = degrees(*camber) / tire.nominal_load / stiffness_of(across, params.model);
  }
  tire.trail = params.pneumatic_trail_m.value_or(tire.trail);
  tire.along = scaled(along, factors.x);
  tire.across = scaled(across, factors.y);
  tire.is_load_sensitive = tire.load_sensitivity > 0;
  tire.has_steepness = along.steepness + across.steepness > 0;
  tire.is_detailed = tire.stiffness_load_sensitivity != tire.load_sensitivity ||
                     tire.magic_formula || !tire.roll_moves_contact ||
                     tire.relaxation_length + tire.camber_slip + tire.trail > 0;
  return tire;
}

}  // namespace switchback
