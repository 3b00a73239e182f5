// One round of the wheel solver: the linear system that holds while no mode changes.
#pragma once

#include <array>

#include "common/core/inline_vector.h"
#include "common/vehicle/parts/body_system.h"
#include "common/vehicle/parts/corner.h"
#include "common/vehicle/parts/coupling.h"

namespace switchback {

using Corners = InlineVector<Corner, kMaxWheels>;
using Bounds = std::array<Bound, Couplings::kCapacity>;  // one for each coupling

// Returns the body's velocity at the end of the tick, given what it would be with no wheels, and
// sets the impulse of each coupling that is holding. The others' impulses are taken as they stand.
Six solve_wheel_system(const BodyModel& body, const Twist& free, const Corners& corners,
                       Couplings& couplings, const Bounds& bounds);

}  // namespace switchback
