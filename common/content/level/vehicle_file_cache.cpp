#include "common/content/level/vehicle_file_cache.h"

#include <filesystem>

#include "common/content/load.h"
#include "common/content/text/text_file.h"
#include "common/platform/file_system.h"

namespace switchback {
namespace {

std::string resolved(const std::string& vehicle, const std::string& level_path) {
  if (!vehicle_path(vehicle)) return vehicle;
  const std::string path = path_beside(level_path, vehicle);
  std::error_code error;
  // A bare word that is no file is a misspelled name, for which the loader has a suggestion.
  const bool is_word = vehicle.find_first_of("/\\.") == std::string::npos;
  return is_word && !std::filesystem::exists(path, error) ? vehicle : path;
}

}  // namespace

const std::optional<VehicleParams>& VehicleFileCache::resolve(std::string& vehicle,
                                                              const std::string& key) {
  vehicle = resolved(vehicle, level_path_);
  if (std::error_code error; vehicle_path(vehicle) && std::filesystem::exists(vehicle, error)) {
    // Of the folder alone, since paths in a linked file are relative to the link.
    const std::filesystem::path path = absolute_path(vehicle);
    const std::filesystem::path folder = real_path(path.parent_path().string());
    vehicle = spellings_.try_emplace((folder / path.filename()).string(), vehicle).first->second;
  }
  const auto [entry, is_new] = loaded_.try_emplace(vehicle);
  try {
    if (is_new) entry->second.emplace(load_vehicle(vehicle)).look.reset();
  } catch (const InputError& error) {
    problems_.push_back({key, error.what()});
  }
  return entry->second;
}

}  // namespace switchback
