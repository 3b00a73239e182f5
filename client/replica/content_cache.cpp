#include "client/replica/content_cache.h"

#include <utility>

namespace switchback {
namespace {

constexpr std::size_t kMaxLevels = 2;
constexpr std::size_t kMaxCachedModels = 256;

template <class Map>
typename Map::mapped_type find_in(const Map& map, const ContentCache::Key& key) {
  const auto found = map.find(key);
  return found != map.end() ? found->second : nullptr;
}

}  // namespace

std::shared_ptr<const Level> ContentCache::level(const Key& key) const {
  const std::scoped_lock lock(mutex_);
  return find_in(levels_, key);
}

std::shared_ptr<const VehicleParams> ContentCache::model(const Key& key) const {
  const std::scoped_lock lock(mutex_);
  return find_in(models_, key);
}

void ContentCache::add(const Key& key, std::shared_ptr<const Level> level) {
  const std::scoped_lock lock(mutex_);
  if (levels_.size() >= kMaxLevels) levels_.clear();
  levels_[key] = std::move(level);
}

void ContentCache::add(const Key& key, std::shared_ptr<const VehicleParams> model) {
  const std::scoped_lock lock(mutex_);
  if (models_.size() >= kMaxCachedModels) models_.clear();
  models_[key] = std::move(model);
}

}  // namespace switchback
