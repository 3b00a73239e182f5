// A vehicle's model from three sides.
#pragma once

#include <string>

#include "common/vehicle/vehicle_look.h"

namespace switchback::importer {

// A PNG picture, from the right, from above and from the front corner. An arrow points ahead, and
// each wheel that will turn has a yellow ring.
std::string draw_preview(const VehicleLook& look);

}  // namespace switchback::importer
