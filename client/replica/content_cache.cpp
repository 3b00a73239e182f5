#include "client/replica/content_cache.h"

#include <utility>

#include "common/level/compiled_level.h"
#include "common/sim/world.h"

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

std::shared_ptr<const CompiledModel> ContentCache::add(const Key& key,
                                                       std::shared_ptr<const VehicleParams> model) {
  auto compiled = compile_model(*model);
  const std::scoped_lock lock(mutex_);
  if (models_.size() >= kMaxCachedModels) models_.clear();
  return models_[key] = std::move(compiled);
}

}  // namespace switchback
