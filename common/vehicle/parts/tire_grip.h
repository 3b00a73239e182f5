// How much force four tires give for how much slip.
#pragma once

#include "common/core/quad_vec.h"
#include "common/vehicle/parts/tire.h"

namespace switchback {

// A `Grip` in each lane.
struct Grips {
  Quad2 stiffness;
  Quad2 limit;
};

// As for one tire in tire.h, at its static load and upright. The four share a model.
void find_grips(const LaneItems<Tire>& tires, const Quad2& slip, const Quad& rolling_speed,
                const Quad2& friction, Grips& grips);

// The same, under loads in N and with leans in radians.
void find_detailed_grips(const LaneItems<Tire>& tires, const Quad2& slip, const Quad& rolling_speed,
                         const Quad2& friction, const Quad& load, const Quad& lean, Grips& grips);

// The load that grip is proportional to, in N: less than the true one for a heavily loaded tire.
inline Quad gripping_load(const LaneItems<Tire>& tires, const Quad& load) {
  const Quad counted = min(load, gather(tires, &Tire::max_load));
  if (!tires[0]->is_load_sensitive) return counted;
  // One at the nominal load, with a slope there of minus the sensitivity, and never negative.
  return counted / (1 + gather(tires, &Tire::load_sensitivity) *
                            (counted / gather(tires, &Tire::nominal_load) - 1));
}
double gripping_load(const Tire& tire, double load);

}  // namespace switchback
