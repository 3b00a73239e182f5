// Help that physics would not give: staying level, steering in the air, rolling back over.
#pragma once

#include "common/vehicle/parts/assist_params.h"
#include "common/vehicle/step_context.h"
#include "common/vehicle/vehicle_state.h"

namespace switchback {

void apply_assists(const AssistParams& assists, VehicleState& state, StepContext& step);

// The change over `dt` in the rate of an angle that a damped spring draws to zero. It is taken at
// the end of the tick, and so is stable for any stiffness (1/s²) and damping (1/s).
double implicit_spring_step(double angle, double rate, double stiffness, double damping, double dt);

// The roll (positive is right) and pitch (positive is nose down) of a body that sees `world_up`.
Vec2 tilt_of(const Vec3& world_up);

}  // namespace switchback
