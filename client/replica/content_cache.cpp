#include "client/replica/content_cache.h"

#include <algorithm>
#include <filesystem>
#include <functional>
#include <utility>
#include <vector>

#include "common/level/compiled_level.h"
#include "common/platform/file_system.h"
#include "common/platform/input_file.h"
#include "common/platform/log.h"
#include "common/platform/output_file.h"
#include "common/sim/world.h"

namespace switchback {
namespace {

constexpr std::size_t kMaxLevels = 2;
constexpr std::size_t kMaxCachedModels = 256;
constexpr std::size_t kMaxStored = 8;  // levels on the disk
constexpr std::string_view kExtension = ".level";

std::string path_of(const std::string& folder, const ContentHash& hash) {
  return folder + "/" + to_hex(hash) + std::string(kExtension);
}

void drop_oldest(const std::string& folder) {
  std::vector<std::pair<std::filesystem::file_time_type, std::string>> files;
  for (const auto& entry : std::filesystem::directory_iterator(folder)) {
    if (entry.path().extension() == kExtension)
      files.emplace_back(entry.last_write_time(), entry.path().string());
  }
  std::ranges::sort(files, std::greater{});
  for (std::size_t i = kMaxStored; i < files.size(); ++i) std::filesystem::remove(files[i].second);
}

template <class Map>
typename Map::mapped_type find_in(const Map& map, const ContentCache::Key& key) {
  const auto found = map.find(key);
  return found != map.end() ? found->second : nullptr;
}

}  // namespace

std::shared_ptr<const CompiledLevel> ContentCache::level(const Key& key) const {
  const std::scoped_lock lock(mutex_);
  return find_in(levels_, key);
}

std::shared_ptr<const CompiledModel> ContentCache::model(const Key& key) const {
  const std::scoped_lock lock(mutex_);
  return find_in(models_, key);
}

std::shared_ptr<const CompiledLevel> ContentCache::add(const Key& key,
                                                       std::shared_ptr<const Level> level) {
  auto compiled = std::make_shared<CompiledLevel>(std::move(level));
  const std::scoped_lock lock(mutex_);
  if (levels_.size() >= kMaxLevels) levels_.clear();
  return levels_[key] = std::move(compiled);
}

std::shared_ptr<const CompiledModel> ContentCache::add(const Key& key, const VehicleParams& model) {
  auto compiled = compile_model(model);
  const std::scoped_lock lock(mutex_);
  if (models_.size() >= kMaxCachedModels) models_.clear();
  return models_[key] = std::move(compiled);
}

std::optional<Bytes> ContentCache::load_level_blob(const Key& key) const {
  if (!folder_) return std::nullopt;
  try {
    const auto contents = read_file_if_exists(path_of(*folder_, key), kMaxLevelBlobSize);
    if (!contents) return std::nullopt;
    Bytes blob(contents->begin(), contents->end());
    if (content_hash(blob) == key) return blob;
  } catch (const std::runtime_error& error) {
    log::warning("A cached level cannot be read: {}", error.what());
  }
  return std::nullopt;
}

void ContentCache::store_level_blob(ByteView blob) const {
  if (!folder_) return;
  try {
    const std::string path = path_of(*folder_, content_hash(blob));
    const FolderLock lock(path);
    write_private_file(path, std::string(blob.begin(), blob.end()));
    drop_oldest(*folder_);
  } catch (const std::runtime_error& error) {
    log::warning("The level cannot be cached: {}", error.what());
  }
}

}  // namespace switchback
