// Loads each vehicle that a level names once, however often it is named.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "common/core/error.h"
#include "common/vehicle/vehicle_params.h"

namespace switchback {

class VehicleFileCache {
 public:
  VehicleFileCache(const std::string& level_path, std::vector<Problem>& problems)
      : level_path_(level_path), problems_(problems) {}

  // Rewrites a path as it is seen from the working directory, and as it was first spelled. Returns
  // the vehicle without its look; or nothing, with a problem under `key`, if it does not load.
  const std::optional<VehicleParams>& resolve(std::string& vehicle, const std::string& key);

 private:
  const std::string& level_path_;
  std::vector<Problem>& problems_;
  std::map<std::string, std::string> spellings_;  // by real path
  std::map<std::string, std::optional<VehicleParams>> loaded_;
};

}  // namespace switchback
