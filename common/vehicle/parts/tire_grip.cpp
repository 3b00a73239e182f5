#include "common/vehicle/parts/tire_grip.h"

#include "common/core/scalar.h"
#include "common/core/vectorized.h"
#include "common/vehicle/parts/magic_formula.h"

namespace switchback {
namespace {

constexpr double kArcadeRate = 60;  // Hz; the arcade grip is a share cancelled in 1/60 s
constexpr double kMaxCancelled = 0.99;

// Of the curves along and across.
Quad2 both(const LaneItems<Tire>& tires, double SlipCurve::* figure) {
  return {gather(tires, [&](const Tire& tire) { return tire.along.*figure; }),
          gather(tires, [&](const Tire& tire) { return tire.across.*figure; })};
}

// Below, `s` is slip in units of the extremum's. The rise is 1 - (1 - s)³; this is that over s.
Quad rise_over_slip(const Quad& s) { return 3 + s * (s - 3); }

// With a steepness k, it is k s / (1 + (k - 2) s + s²), which also ends flat at 1.
Quad rise_over_slip(const Quad& s, const Quad& steepness) {
  return choose(steepness > 0, steepness / (1 + s * (steepness - 2 + s)), rise_over_slip(s));
}

// From the extremum's grip to the asymptote's, flat at both.
Quad fallen(const Quad& s, const Quad& peak_slip, const Quad& peak, const Quad& far_slip,
            const Quad& far) {
  const Quad past = clamp((s - 1) * peak_slip / (far_slip - peak_slip), 0, 1);
  return peak + (far - peak) * (past * past * (3 - 2 * past));
}

// Combined slip: both curves are read at the length of the two normalized slips, and the force
// divides between the directions as the slips do.
Grips slip_curve_grip(const TireBatch& tires, const Quad2& slip, const Quad& speed) {
  const Quad2 peak_slip = tires.extremum_slip;
  const Quad2 per_speed{1 / (speed * peak_slip.x), 1 / (speed * peak_slip.y)};
  const Quad s = length(component_product(slip, per_speed));
  Quad2 limit = tires.extremum_grip;
  if (any_lane(s > 1)) {
    const Quad2 far_slip = tires.asymptote_slip;
    const Quad2 far = tires.asymptote_grip;
    limit = choose(s > 1,
                   Quad2{fallen(s, peak_slip.x, limit.x, far_slip.x, far.x),
                         fallen(s, peak_slip.y, limit.y, far_slip.y, far.y)},
                   limit);
  }
  const Quad rising = min(s, 1);
  if (!tires.each[0]->has_steepness)
    return {component_product(limit, per_speed) * rise_over_slip(rising), limit};
  const Quad2 steepness = both(tires.each, &SlipCurve::steepness);
  return {component_product(
              component_product(limit, per_speed),
              Quad2{rise_over_slip(rising, steepness.x), rise_over_slip(rising, steepness.y)}),
          limit};
}

// Force is load times sideways over forward speed, in a straight line up to the friction limit.
Grips offroad_grip(const TireBatch& tires, const Quad& speed) {
  const Quad2 peak_slip = tires.extremum_slip;
  const Quad2 limit = tires.extremum_grip;
  return {{limit.x / (speed * peak_slip.x), limit.y / (speed * peak_slip.y)}, limit};
}

// A damper that leaves 1 / (1 + c t / m) of a speed after t cancels the share g when
// c / m = g / ((1 - g) t). The mass on a tire is its load over gravity.
Grips arcade_grip(const TireBatch& tires, const Quad2& slip, const Quad& speed) {
  const Quad sideways = abs(slip.y) / length(Quad2{speed, slip.y});
  const Quad share = Quad::of([&](std::size_t lane) {
    return std::min(value_at(tires.each[lane]->arcade_grip, sideways[lane]), kMaxCancelled);
  });
  Grips grips = offroad_grip(tires, speed);
  grips.stiffness.y = share / (1 - share) * (kArcadeRate / kGravity);
  return grips;
}

Grips formula_grip(const TireBatch& tires, const Quad2& slip, const Quad& speed, const Quad& load,
                   const Quad& lean) {
  std::array<Grip, kLanes> each;
  for (std::size_t lane = 0; lane < kLanes; ++lane) {
    each[lane] = magic_formula_grip(*tires.each[lane], slip[lane] * (1 / speed[lane]), load[lane],
                                    lean[lane]);
  }
  const LaneItems<Grip> four = lanes_from(each, 0);
  return {gather(four, &Grip::stiffness) * (1 / speed), gather(four, &Grip::limit)};
}

Grips model_grip(const TireBatch& tires, const Quad2& slip, const Quad& speed) {
  if (tires.each[0]->model == TireModel::kSlipCurves) return slip_curve_grip(tires, slip, speed);
  if (tires.each[0]->model == TireModel::kOffroad) return offroad_grip(tires, speed);
  if (tires.each[0]->model == TireModel::kArcade) return arcade_grip(tires, slip, speed);
  return formula_grip(tires, slip, speed, gather(tires.each, &Tire::static_load), 0);
}

}  // namespace

TireBatch::TireBatch(const LaneItems<Tire>& tires)
    : each(tires),
      extremum_slip(both(tires, &SlipCurve::extremum_slip)),
      extremum_grip(both(tires, &SlipCurve::extremum_grip)),
      asymptote_slip(both(tires, &SlipCurve::asymptote_slip)),
      asymptote_grip(both(tires, &SlipCurve::asymptote_grip)),
      max_load(gather(tires, &Tire::max_load)),
      nominal_load(gather(tires, &Tire::nominal_load)),
      load_sensitivity(gather(tires, &Tire::load_sensitivity)) {}

void find_grips(const TireBatch& tires, const Quad2& slip, const Quad& rolling_speed,
                const Quad2& friction, Grips& grips) {
  vectorized([&] {
    const Grips own = model_grip(tires, slip, max(abs(rolling_speed), kCreepSpeed));
    grips.stiffness = component_product(own.stiffness, friction);
    grips.limit = component_product(own.limit, friction);
  });
}

void find_detailed_grips(const TireBatch& tires, const Quad2& slip, const Quad& rolling_speed,
                         const Quad2& friction, const Quad& load, const Quad& lean, Grips& grips) {
  vectorized([&] {
    // Where stiffness falls with load sooner than grip does, the peak comes at more slip.
    const Quad excess = min(load, tires.max_load) / tires.nominal_load - 1;
    const Quad scale = (1 + tires.load_sensitivity * excess) /
                       (1 + gather(tires.each, &Tire::stiffness_load_sensitivity) * excess);
    if (tires.each[0]->model == TireModel::kMagicFormula) {
      const Grips own =
          formula_grip(tires, slip * scale, max(abs(rolling_speed), kCreepSpeed), load, lean);
      grips = {component_product(own.stiffness, friction), component_product(own.limit, friction)};
    } else {
      find_grips(tires, slip * scale, rolling_speed, friction, grips);
    }
    grips.stiffness = grips.stiffness * scale;
  });
}

Grip grip_for(const Tire& tire, Vec2 slip, double rolling_speed, Vec2 friction) {
  Grips grips{};
  find_grips(TireBatch({&tire, &tire, &tire, &tire}), {slip.x, slip.y}, rolling_speed,
             {friction.x, friction.y}, grips);
  return {grips.stiffness[0], grips.limit[0]};
}

double gripping_load(const Tire& tire, double load) {
  double gripping = 0;
  vectorized([&] { gripping = gripping_load(TireBatch({&tire, &tire, &tire, &tire}), load)[0]; });
  return gripping;
}

}  // namespace switchback
