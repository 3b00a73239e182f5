#include "common/content/level/vehicle_file_cache.h"

#include <filesystem>

#include "common/content/load.h"
#include "common/content/text/text_file.h"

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
  if (vehicle_path(vehicle)) {
    // Of the folder alone, since paths in a linked file are relative to the link.
    std::error_code error;
    const std::filesystem::path path = std::filesystem::absolute(vehicle, error);
    const std::filesystem::path folder = std::filesystem::canonical(path.parent_path(), error);
    if (!error) vehicle = spellings_.try_emplace(folder / path.filename(), vehicle).first->second;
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
