// Levels and vehicles that servers have sent, kept by the hash of their blobs. Replicas on several
// threads may share one.
#pragma once

#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <utility>

#include "common/core/bytes.h"
#include "common/level/level.h"
#include "proto/content/blob.h"

namespace switchback {

struct CompiledLevel;
struct CompiledModel;

class ContentCache {
 public:
  using Key = ContentHash;

  // With a folder, levels are kept there too, and outlive the process.
  explicit ContentCache(std::optional<std::string> folder = {}) : folder_(std::move(folder)) {}

  // Null when absent.
  std::shared_ptr<const CompiledLevel> level(const Key& key) const;
  std::shared_ptr<const CompiledModel> model(const Key& key) const;
  // These compile it, for all replicas to share. A full cache is emptied first, so that no server
  // can make it grow without bound.
  std::shared_ptr<const CompiledLevel> add(const Key& key, std::shared_ptr<const Level> level);
  std::shared_ptr<const CompiledModel> add(const Key& key, const VehicleParams& model);
  // In the folder, if there is one, which keeps the newest few. A file is named for the hash that
  // we compute, never for anything that a server says. Neither function fails: a missing or damaged
  // file is downloaded again.
  std::optional<Bytes> load_level_blob(const Key& key) const;
  void store_level_blob(ByteView blob) const;

 private:
  std::optional<std::string> folder_;
  mutable std::mutex mutex_;
  std::map<Key, std::shared_ptr<const CompiledLevel>> levels_;
  std::map<Key, std::shared_ptr<const CompiledModel>> models_;
};

}  // namespace switchback
