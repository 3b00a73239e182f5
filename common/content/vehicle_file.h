// Reads a vehicle file along with its model, for checks, hot reloading and the tuning panel.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "common/content/gltf/model_params.h"
#include "common/content/load.h"

namespace switchback {

inline constexpr std::size_t kMaxTomlBytes = std::size_t{8} << 20;  // of a level too

struct VehicleWithModel {
  VehicleParams params;
  std::optional<ModelParams> model;  // its [model] table, with an absolute path
};
// Throws InputError.
VehicleWithModel load_vehicle_with_model(const std::string& path);

CheckedFile check_vehicle(std::string_view text, const std::string& file);

// Like `load_vehicle`. `files` gains those of the vehicle's model, even if it throws.
VehicleParams load_vehicle(const std::string& name_or_file, std::vector<std::string>& files);

}  // namespace switchback
