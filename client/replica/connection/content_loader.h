// Gets the level and the models that a server names, from the cache or else from the server.
#pragma once

#include <cstddef>
#include <deque>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "client/replica/content_cache.h"
#include "common/core/assert.h"
#include "common/net/token_bucket.h"
#include "proto/messages/messages.h"

namespace switchback {

// The constructor and each `receive` throw InputError if what the server sent is not sound.
class ContentLoader {
 public:
  ContentLoader(std::vector<BlobInfo> blobs, std::shared_ptr<ContentCache> cache);

  // The next range to ask for, unless enough are on their way.
  std::optional<Fetch> next_fetch(double now);
  void receive(const Chunk& chunk);
  void receive(const NewModel& model);

  bool complete() const { return missing_.empty(); }
  double progress() const;
  const std::shared_ptr<const CompiledLevel>& level() const {
    SB_ASSERT(complete());
    return level_;
  }
  // Those that have yet to arrive are null.
  std::span<const std::shared_ptr<const CompiledModel>> models() const { return models_; }

 private:
  bool take_from_cache(std::size_t blob);
  void take_level(const ContentHash& hash, ByteView blob);
  void finish_blob();

  std::vector<BlobInfo> blobs_;
  std::shared_ptr<ContentCache> cache_;
  std::shared_ptr<const CompiledLevel> level_;
  std::vector<std::shared_ptr<const CompiledModel>> models_;

  Bytes new_model_;  // the pieces so far

  std::deque<std::uint32_t> missing_;  // blobs, of which the first is arriving
  Bytes arrived_;
  std::size_t asking_ = 0;                // into `missing_`
  std::uint32_t asked_ = 0;               // bytes of that blob
  std::deque<std::size_t> open_fetches_;  // the bytes still to come of each
  TokenBucket fetches_;
  std::size_t total_bytes_ = 0;
  std::size_t received_bytes_ = 0;
};

}  // namespace switchback
