// Four sprung points that a body stands on in place of wheels: an air cushion, or skids.
#pragma once

#include <vector>

#include "common/vehicle/parts/body_params.h"
#include "common/vehicle/parts/part_states.h"
#include "common/vehicle/parts/support_params.h"
#include "common/vehicle/parts/wheel_set.h"
#include "common/vehicle/step_context.h"

namespace switchback {

// They are wheels that never turn.
std::vector<Wheel> build_supports(const BodyParams& body, const SupportParams& params,
                                  bool ride_on_water = false);

// `friction` is 0 for a cushion that slides freely.
void solve_supports(const WheelSet& supports, double friction, WheelStates& states,
                    StepContext& step);

}  // namespace switchback
