// How much force four tires give for how much slip.
#pragma once

#include "common/core/quad_vec.h"
#include "common/vehicle/parts/tire.h"

namespace switchback {

// Four tires, with the figures that every tick needs. Pairs are of the curves along and across.
struct TireBatch {
  explicit TireBatch(const LaneItems<Tire>& tires);

  LaneItems<Tire> each;
  Quad2 extremum_slip;
  Quad2 extremum_grip;
  Quad2 asymptote_slip;
  Quad2 asymptote_grip;
  Quad max_load;
  Quad nominal_load;
  Quad load_sensitivity;
};

// A `Grip` in each lane.
struct Grips {
  Quad2 stiffness;
  Quad2 limit;
};

// As for one tire in tire.h, at its static load and upright. The four share a model.
void find_grips(const TireBatch& tires, const Quad2& slip, const Quad& rolling_speed,
                const Quad2& friction, Grips& grips);

// The same, under loads in N and with leans in radians.
void find_detailed_grips(const TireBatch& tires, const Quad2& slip, const Quad& rolling_speed,
                         const Quad2& friction, const Quad& load, const Quad& lean, Grips& grips);

// The load that grip is proportional to, in N: less than the true one for a heavily loaded tire.
inline Quad gripping_load(const TireBatch& tires, const Quad& load) {
  const Quad counted = min(load, tires.max_load);
  if (!tires.each[0]->is_load_sensitive) return counted;
  // One at the nominal load, with a slope there of minus the sensitivity, and never negative.
  return counted / (1 + tires.load_sensitivity * (counted / tires.nominal_load - 1));
}
double gripping_load(const Tire& tire, double load);

}  // namespace switchback
