// What `check_file` and a server that reloads need of a vehicle file, beyond load.h.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "common/content/load.h"

namespace switchback {

CheckedFile check_vehicle(std::string_view text, const std::string& file);

// Like `load_vehicle`. `files` gains those of the vehicle's model, even if it throws.
VehicleParams load_vehicle(const std::string& name_or_file, std::vector<std::string>& files);
VehicleParams parse_vehicle(std::string_view text, const std::string& file,
                            std::vector<std::string>& files);

}  // namespace switchback
