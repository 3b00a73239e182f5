// The friction ellipse that the simulation gave each tire, which its telemetry does not report.
#pragma once

#include <vector>

#include "common/vehicle/parts/tire.h"
#include "common/vehicle/telemetry.h"
#include "common/vehicle/vehicle_model.h"

namespace switchback::desktop::physics {

// In the order of the telemetry's wheels, with the grip that the controls leave each: a handbrake
// or a tank's steering takes some, and a hovercraft's skirt has it only while braking.
std::vector<Tire> tires_in_use(const VehicleModel& model, const VehicleState& state);

// The half axes along and across the wheel, in newtons. `speed` is that of its contact over the
// ground as the tick starts, in the wheel's own directions.
Vec2 friction_limit(const Tire& tire, const WheelTelemetry& wheel, Vec2 speed, double friction);

}  // namespace switchback::desktop::physics
