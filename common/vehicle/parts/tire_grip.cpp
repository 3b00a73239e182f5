#include "common/vehicle/parts/tire_grip.h"

#include "common/core/scalar.h"
#include "common/core/vectorized.h"

namespace switchback {
namespace {

constexpr double kArcadeRate = 60;  // Hz; the arcade grip is a share cancelled in 1/60 s
constexpr double kMostCancelled = 0.99;

// Of the curves along and across.
Quad2 both(const Four<Tire>& tires, double SlipCurve::* figure) {
  return {gather(tires, [&](const Tire& tire) { return tire.along.*figure; }),
          gather(tires, [&](const Tire& tire) { return tire.across.*figure; })};
}

// Below, `s` is slip in units of the extremum's. The rise is 1 - (1 - s)³; this is that over s.
Quad rise_over_slip(const Quad& s) { return 3 + s * (s - 3); }

// From the extremum's grip to the asymptote's, flat at both.
Quad fallen(const Quad& s, const Quad& peak_slip, const Quad& peak, const Quad& far_slip,
            const Quad& far) {
  const Quad past = clamp((s - 1) * peak_slip / (far_slip - peak_slip), 0, 1);
  return peak + (far - peak) * (past * past * (3 - 2 * past));
}

// Combined slip: both curves are read at the length of the two normalized slips, and the force
// divides between the directions as the slips do.
Grips slip_curve_grip(const Four<Tire>& tires, const Quad2& slip, const Quad& speed) {
  const Quad2 peak_slip = both(tires, &SlipCurve::extremum_slip);
  const Quad2 per_speed{1 / (speed * peak_slip.x), 1 / (speed * peak_slip.y)};
  const Quad s = length(times(slip, per_speed));
  Quad2 limit = both(tires, &SlipCurve::extremum_grip);
  if (some(s > 1)) {
    const Quad2 far_slip = both(tires, &SlipCurve::asymptote_slip);
    const Quad2 far = both(tires, &SlipCurve::asymptote_grip);
    limit = choose(s > 1,
                   Quad2{fallen(s, peak_slip.x, limit.x, far_slip.x, far.x),
                         fallen(s, peak_slip.y, limit.y, far_slip.y, far.y)},
                   limit);
  }
  return {times(limit, per_speed) * rise_over_slip(min(s, 1)), limit};
}

// Force is load times sideways over forward speed, in a straight line up to the friction limit.
Grips offroad_grip(const Four<Tire>& tires, const Quad& speed) {
  const Quad2 peak_slip = both(tires, &SlipCurve::extremum_slip);
  const Quad2 limit = both(tires, &SlipCurve::extremum_grip);
  return {{limit.x / (speed * peak_slip.x), limit.y / (speed * peak_slip.y)}, limit};
}

// A damper that leaves 1 / (1 + c t / m) of a speed after t cancels the share g when
// c / m = g / ((1 - g) t). The mass on a tire is its load over gravity.
Grips arcade_grip(const Four<Tire>& tires, const Quad2& slip, const Quad& speed) {
  const Quad sideways = abs(slip.y) / length(Quad2{speed, slip.y});
  const Quad share = Quad::of([&](std::size_t lane) {
    return std::min(value_at(tires[lane]->arcade_grip, sideways[lane]), kMostCancelled);
  });
  Grips grips = offroad_grip(tires, speed);
  grips.stiffness.y = share / (1 - share) * (kArcadeRate / kGravity);
  return grips;
}

Grips model_grip(const Four<Tire>& tires, const Quad2& slip, const Quad& speed) {
  if (tires[0]->model == TireModel::kSlipCurves) return slip_curve_grip(tires, slip, speed);
  if (tires[0]->model == TireModel::kOffroad) return offroad_grip(tires, speed);
  return arcade_grip(tires, slip, speed);
}

}  // namespace

void find_grips(const Four<Tire>& tires, const Quad2& slip, const Quad& rolling_speed,
                const Quad2& friction, Grips& grips) {
  vectorized([&] {
    const Grips own = model_grip(tires, slip, max(abs(rolling_speed), kCreepSpeed));
    grips.stiffness = times(own.stiffness, friction);
    grips.limit = times(own.limit, friction);
  });
}

Grip grip_for(const Tire& tire, Vec2 slip, double rolling_speed, Vec2 friction) {
  Grips grips{};
  find_grips({&tire, &tire, &tire, &tire}, {slip.x, slip.y}, rolling_speed,
             {friction.x, friction.y}, grips);
  return {grips.stiffness[0], grips.limit[0]};
}

double gripping_load(const Tire& tire, double load) {
  double gripping = 0;
  vectorized([&] { gripping = gripping_load({&tire, &tire, &tire, &tire}, load)[0]; });
  return gripping;
}

}  // namespace switchback
