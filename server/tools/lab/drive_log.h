// The CSV that `drive` writes: a row for each tick, with all of a vehicle's telemetry.
#pragma once

#include <string>

#include "common/sim/world.h"

namespace switchback {

// Each ends in a newline.
std::string log_header(const World& world, const VehicleState& vehicle);
std::string log_row(const World& world, const VehicleState& vehicle);

}  // namespace switchback
