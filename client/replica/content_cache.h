// Levels and vehicles that servers have sent, kept by the hash of their blobs. Replicas on several
// threads may share one.
#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <utility>

#include "common/level/level.h"

namespace switchback {

struct CompiledLevel;
struct CompiledModel;
struct VehicleParams;

class ContentCache {
 public:
  using Key = std::array<std::uint8_t, 32>;

  // With a folder, levels are kept there too, and outlive the process.
  explicit ContentCache(std::optional<std::string> folder = {}) : folder_(std::move(folder)) {}
  const std::optional<std::string>& folder() const { return folder_; }

  // Null when absent.
  std::shared_ptr<const CompiledLevel> level(const Key& key) const;
  std::shared_ptr<const CompiledModel> model(const Key& key) const;
  // These compile it, for all replicas to share. A full cache is emptied first, so that no server
  // can make it grow without bound.
  std::shared_ptr<const CompiledLevel> add(const Key& key, std::shared_ptr<const Level> level);
  std::shared_ptr<const CompiledModel> add(const Key& key,
                                           std::shared_ptr<const VehicleParams> model);

 private:
  std::optional<std::string> folder_;
  mutable std::mutex mutex_;
  std::map<Key, std::shared_ptr<const CompiledLevel>> levels_;
  std::map<Key, std::shared_ptr<const CompiledModel>> models_;
};

}  // namespace switchback
