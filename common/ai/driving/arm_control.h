// An AI driver at the controls of an arm, or held by one. Places are in its vehicle's frame.
#pragma once

#include <cstddef>

#include "common/ai/driving/situation.h"
#include "common/gear/arms/params.h"

namespace switchback {

// Whether the controls work that arm alone. Until they do, this presses the button in `input`.
bool select_arm(const World& world, const VehicleState& own, std::size_t index, Input& input);
// The input with the arm's target on its way to `goal`. It stays at `clearance` or higher until it
// is nearly over the place.
Input with_arm_moving_to(const ArmState& arm, const Vec3& goal, double clearance, Input input);
// The input with the claw closing, if it has come to `goal`.
Input gripping(const VehicleState& own, const ArmParams& params, const ArmState& arm,
               const Vec3& goal, Input input);

// The input with each free claw in turn reaching for the nearest vehicle that can be driven.
Input with_claw_on_nearest(const Situation& now, Input input);
// The input with the steering swung from lock to lock, if a claw holds the vehicle.
Input with_escape_steering(const Situation& now, Input input);

}  // namespace switchback
