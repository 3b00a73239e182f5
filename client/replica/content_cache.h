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

struct VehicleParams;

class ContentCache {
 public:
  using Key = std::array<std::uint8_t, 32>;

  // With a folder, levels are kept there too, and outlive the process.
  explicit ContentCache(std::optional<std::string> folder = {}) : folder_(std::move(folder)) {}
  const std::optional<std::string>& folder() const { return folder_; }

  // Null when absent.
  std::shared_ptr<const Level> level(const Key& key) const;
  std::shared_ptr<const VehicleParams> model(const Key& key) const;
  // A full cache is emptied first, so that no server can make it grow without bound.
  void add(const Key& key, std::shared_ptr<const Level> level);
  void add(const Key& key, std::shared_ptr<const VehicleParams> model);

 private:
  std::optional<std::string> folder_;
  mutable std::mutex mutex_;
  std::map<Key, std::shared_ptr<const Level>> levels_;
  std::map<Key, std::shared_ptr<const VehicleParams>> models_;
};

}  // namespace switchback
