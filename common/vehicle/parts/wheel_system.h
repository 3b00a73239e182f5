// One round of the wheel solver: the linear system that holds while no mode changes.
#pragma once

#include <array>

#include "common/core/inline_vector.h"
#include "common/vehicle/parts/body_system.h"
#include "common/vehicle/parts/corner_batch.h"
#include "common/vehicle/parts/coupling.h"

namespace switchback {

class HubSolver;

using CornerBatches = InlineVector<CornerBatch, kMaxWheels / kLanes>;

// What `get` finds of the wheel at the other end of each one's axle.
template <class Get>
Quad across_axles(const CornerBatches& all, const CornerBatch& batch, const Get& get) {
  if (batch.wheels->paired) return swap_pairs(get(batch));
  return gather(batch.wheels->each, [&](const Wheel& wheel) {
    return get(all[wheel.other / kLanes])[wheel.other % kLanes];
  });
}

// The weights of these wheels in a shaft.
inline Quad weights_in(const Coupling& coupling, const CornerBatch& corners) {
  return Quad::load(&(*coupling.shaft)[corners.wheels->first]);
}

// Where a bounded impulse stands: between its bounds, and so holding, or at one of them.
enum class ImpulseBound : std::uint8_t { kHolding, kMin, kMax };
using ImpulseBounds = std::array<ImpulseBound, Couplings::kCapacity>;  // one for each coupling

// Returns the body's velocity at the end of the tick, given what it would be with no wheels, and
// sets the impulse of each coupling that is holding. The others' impulses are taken as they stand.
Vec6 solve_wheel_system(const BodyModel& body, const Twist& free, const CornerBatches& all,
                        const HubSolver* hubs, Couplings& couplings, const ImpulseBounds& bounds);

}  // namespace switchback
