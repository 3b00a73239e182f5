// Loads each vehicle that a level names once, however often it is named.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "common/core/error.h"
#include "common/vehicle/vehicle_params.h"

namespace switchback {

class Lot {
 public:
  Lot(const std::string& level_path, std::vector<Problem>& problems)
      : level_path_(level_path), problems_(problems) {}

  // Rewrites a path as it is seen from the working directory. Returns nothing, and adds a problem
  // under `key`, if the vehicle does not load.
  const std::optional<VehicleParams>& resolve(std::string& vehicle, const std::string& key);

 private:
  const std::string& level_path_;
  std::vector<Problem>& problems_;
  std::map<std::string, std::optional<VehicleParams>> loaded_;
};

}  // namespace switchback
