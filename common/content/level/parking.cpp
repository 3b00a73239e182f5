#include "common/content/level/parking.h"

#include <fmt/core.h>

#include <algorithm>
#include <cstddef>
#include <filesystem>
#include <set>

#include "common/content/load.h"

namespace switchback {
namespace {

std::string resolved(std::string vehicle, const std::string& level_path) {
  if (!vehicle_path(vehicle)) return vehicle;
  std::ranges::replace(vehicle, '\\', '/');  // as typed on Windows
  const std::filesystem::path path = std::filesystem::path(level_path).parent_path() / vehicle;
  std::error_code error;
  // A bare word that is no file is a misspelled name, for which the loader has a suggestion.
  const bool is_word = vehicle.find_first_of("/.") == std::string::npos;
  return is_word && !std::filesystem::exists(path, error) ? vehicle : path.string();
}

}  // namespace

std::vector<ParkedVehicle> resolve_parked(std::vector<ParkedVehicle> parked,
                                          const std::string& level_path, const Level& level,
                                          std::vector<Problem>& problems) {
  std::set<std::string> checked;
  for (std::size_t i = 0; i < parked.size(); ++i) {
    ParkedVehicle& one = parked[i];
    if (!level.terrain.covers(one.at)) {
      problems.push_back({fmt::format("parked[{}].at_m", i), "lies outside the terrain"});
    }
    one.vehicle = resolved(one.vehicle, level_path);
    if (!checked.insert(one.vehicle).second) continue;
    try {
      load_vehicle(one.vehicle);
    } catch (const InputError& error) {
      problems.push_back({fmt::format("parked[{}].vehicle", i), error.what()});
    }
  }
  return parked;
}

}  // namespace switchback
