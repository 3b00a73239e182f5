// Checks a level file's [salvage] table, and finds the vehicles that it names.
#pragma once

#include <string>
#include <vector>

#include "common/core/error.h"
#include "common/level/level.h"

namespace switchback {

// Returns the plan with each file's path as seen from the working directory.
SalvagePlan resolve_salvage(SalvagePlan plan, const std::string& level_path, const Level& level,
                            std::vector<Problem>& problems);

}  // namespace switchback
