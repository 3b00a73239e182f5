#include "common/vehicle/parts/magic_formula.h"

#include <algorithm>

#include "common/core/assert.h"
#include "common/core/scalar.h"
#include "common/core/trig.h"

namespace switchback {
namespace {

constexpr double kMinSlip = 1e-6;
constexpr double kMinFigure = 0.01;  // of a grip, a stiffness or a weight

// atan(B x - E (B x - atan(B x))), which both the forces and their weights are made of.
double phase_of(double bx, double curvature) {
  return trig::atan2(bx - std::min(curvature, 1.0) * (bx - trig::atan2(bx, 1)), 1);
}

// Force over load, with slip in one direction only.
struct PureCurve {
  double stiffness;
  double shape;
  double peak;
  double curvature;

  double at(double slip) const {
    return peak * trig::sin(shape * phase_of(stiffness / (shape * peak) * slip, curvature));
  }
};

struct PureCurves {
  PureCurve along;
  PureCurve across;
  double excess_load;  // as a share of the nominal
};

PureCurves curves_at(const MagicFormulaParams& f, double load, double lean) {
  const double ratio = std::clamp(load / (f.fnomin.value() * f.lfzo), 0.01, 4.0);
  const double excess = ratio - 1;
  // exp(x), by the square of a Padé approximant.
  const double x = clamp_abs(f.pkx3 * excess, 3) / 2;
  const double growth = square((12 + x * (6 + x)) / (12 - x * (6 - x)));
  // With no pky2, cornering stiffness is in proportion to the load.
  const double saturation =
      f.pky2 == 0 ? 1 : trig::sin(f.pky4 * trig::atan2(ratio, std::abs(f.pky2))) / ratio;
  const auto positive = [](double figure) { return std::max(figure, kMinFigure); };
  return {
      {positive((f.pkx1 + f.pkx2 * excess) * growth * f.lkx), f.pcx1,
       positive((f.pdx1 + f.pdx2 * excess) * (1 - f.pdx3 * square(lean)) * f.lmux),
       f.pex1 + excess * (f.pex2 + f.pex3 * excess)},
      {positive(std::abs(f.pky1) * saturation * (1 - f.pky3 * std::abs(lean)) * f.lky), f.pcy1,
       positive(sign(f.pdy1) * (f.pdy1 + f.pdy2 * excess) * (1 - f.pdy3 * square(lean)) * f.lmuy),
       f.pey1 + f.pey2 * excess},
      excess};
}

// The share of one direction's force that is left with slip in the other.
double weight_of(double own, double other, double b1, double b2, double shape, double curvature) {
  const double stiffness = b1 / length(Vec2{1, b2 * own});
  return std::max(
      trig::cos(std::min(std::abs(shape * phase_of(stiffness * other, curvature)), kPi / 2)),
      kMinFigure);
}

// A curve that never falls counts as peaking at a slip of a half.
SlipCurve as_slip_curve(const PureCurve& curve) {
  double slip = 0.005;
  while (slip < 0.5 && curve.at(1.02 * slip) > curve.at(slip)) slip *= 1.02;
  return {slip, curve.peak, 1, curve.at(1), curve.stiffness * slip / curve.peak};
}

}  // namespace

MagicFormulaSummary summarize(const MagicFormulaParams& formula, double load) {
  SB_ASSERT(formula.fnomin.has_value());
  const PureCurves curves = curves_at(formula, load, 0);
  const double stiffness = curves.across.stiffness;
  // The sign of pky1 tells which way the file's side forces count.
  const double camber =
      stiffness * formula.phy3 + sign(formula.pky1) * (formula.pvy3 + formula.pky6);
  return {as_slip_curve(curves.along), as_slip_curve(curves.across), camber / stiffness};
}

Grip magic_formula_grip(const Tire& tire, Vec2 slip, double load, double lean) {
  const MagicFormulaParams& f = tire.magic_formula.value();
  const auto [along, across, excess] = curves_at(f, load, lean);
  const Vec2 size{std::max(std::abs(slip.x), kMinSlip), std::max(std::abs(slip.y), kMinSlip)};
  Vec2 force{along.at(size.x) *
                 weight_of(size.x, size.y, f.rbx1, f.rbx2, f.rcx1, f.rex1 + f.rex2 * excess),
             across.at(size.y) *
                 weight_of(size.y, size.x, f.rby1, f.rby2, f.rcy1, f.rey1 + f.rey2 * excess)};
  double usage = length(Vec2{force.x / along.peak, force.y / across.peak});
  const double past_peak =
      length(Vec2{size.x / tire.along.extremum_slip, size.y / tire.across.extremum_slip});
  if (f.rbx1 == 0 && f.rby1 == 0) {
    // With no weights, the two share an ellipse as the slip curves do.
    force = Vec2{along.at(past_peak * tire.along.extremum_slip) * size.x / tire.along.extremum_slip,
                 across.at(past_peak * tire.across.extremum_slip) * size.y /
                     tire.across.extremum_slip} *
            (1 / past_peak);
    usage = length(Vec2{force.x / along.peak, force.y / across.peak});
  }
  // One wheel's own factors are in its extrema.
  const PureCurves resting = curves_at(f, tire.static_load, 0);
  const Vec2 factor{tire.along.extremum_grip / resting.along.peak,
                    tire.across.extremum_grip / resting.across.peak};
  const double reach = past_peak > 1 ? usage : std::max(usage, 1.0);
  return {{factor.x * force.x / size.x, factor.y * force.y / size.y},
          Vec2{factor.x * along.peak, factor.y * across.peak} * reach};
}

}  // namespace switchback
