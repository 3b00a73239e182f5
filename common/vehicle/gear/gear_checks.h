// Checks of the tables for damage, arms and grips.
#pragma once

#include "common/vehicle/parts/part_checks.h"

namespace switchback {

void check_gear(const VehicleParams& params, Problems& problems);

}  // namespace switchback
