// Finds and checks the vehicles that a level file parks or sends along its routes.
#pragma once

#include <string>
#include <vector>

#include "common/core/error.h"
#include "common/level/level.h"

namespace switchback {

// Both return the list with each file's path as seen from the working directory, not from the
// level's file.
std::vector<ParkedVehicle> resolve_parked(std::vector<ParkedVehicle> parked,
                                          const std::string& level_path, const Level& level,
                                          std::vector<Problem>& problems);
std::vector<RailTraffic> resolve_traffic(std::vector<RailTraffic> traffic,
                                         const std::string& level_path, const Level& level,
                                         std::vector<Problem>& problems);

}  // namespace switchback
