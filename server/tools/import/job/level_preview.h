// A level seen from above, with north at the top.
#pragma once

#include <string>

#include "common/level/level.h"

namespace switchback::importer {

// A PNG picture of the ground and the solids, lit from the northwest. Routes are white, checkpoints
// yellow, the start line red, and spawn points and the grid blue.
std::string draw_preview(const Level& level);

}  // namespace switchback::importer
