// The level and every model of this run, as the blobs that clients fetch.
#pragma once

#include <optional>
#include <vector>

#include "proto/messages/messages.h"

namespace switchback {

class ContentLibrary {
 public:
  // The level first, and then each model in order of id.
  void add(Bytes blob) {
    infos_.push_back({content_hash(blob), static_cast<std::uint32_t>(blob.size())});
    blobs_.push_back(std::move(blob));
  }

  const std::vector<BlobInfo>& infos() const { return infos_; }
  const std::vector<Bytes>& blobs() const { return blobs_; }
  // Nothing if there is no such range.
  std::optional<ByteView> find(const Fetch& range) const {
    if (range.blob >= blobs_.size()) return std::nullopt;
    const ByteView blob = blobs_[range.blob];
    if (range.offset > blob.size() || range.size > blob.size() - range.offset) return std::nullopt;
    return blob.subspan(range.offset, range.size);
  }

 private:
  std::vector<Bytes> blobs_;
  std::vector<BlobInfo> infos_;
};

}  // namespace switchback
