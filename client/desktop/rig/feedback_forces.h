// What a driver's hands should feel, from the vehicle's telemetry.
#pragma once

#include "common/vehicle/telemetry.h"
#include "common/vehicle/vehicle_spec.h"

namespace switchback::desktop {

// From -1 to 1, where positive turns the wheel right. It is scaled to the vehicle's weight, so that
// a truck feels as strong as a car. `mass` is in kg, and `dt` is the tick's length.
double steering_force(const VehicleSpec& spec, double mass, const Telemetry& telemetry, double dt);

// From 0 while every tire grips, to 1 when one slides at twice its peak slip.
double skid_strength(const VehicleSpec& spec, const Telemetry& telemetry);
// From 0 to 1, by how fast a spring moved between two ticks.
double bump_strength(const Telemetry& before, const Telemetry& after, double dt);

}  // namespace switchback::desktop
