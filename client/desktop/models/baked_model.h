// A vehicle that came with a look, drawn in place of a generated model.
#pragma once

#include "client/desktop/models/vehicle_model.h"
#include "common/vehicle/vehicle_params.h"

namespace switchback::desktop {

// `params` has a look. `telemetry` is that of any state of the vehicle.
VehicleModel baked_model(const VehicleParams& params, const Telemetry& telemetry);

}  // namespace switchback::desktop
