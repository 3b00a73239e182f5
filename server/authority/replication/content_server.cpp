#include "server/authority/replication/content_server.h"

#include <algorithm>
#include <utility>

namespace switchback {

// A client that fetches faster than it acknowledges waits until its link has drained.
constexpr std::size_t kMaxQueued = 128 << 10;

void ContentServer::add(Bytes blob) {
  infos_.push_back({content_hash(blob), static_cast<std::uint32_t>(blob.size())});
  blobs_.push_back(std::move(blob));
}

bool ContentServer::request(PeerId peer, const Fetch& fetch) {
  if (fetch.blob >= blobs_.size()) return false;
  const ByteView blob = blobs_[fetch.blob];
  if (fetch.offset > blob.size() || fetch.size > blob.size() - fetch.offset) return false;
  std::deque<ByteView>& ranges = fetches_[peer];
  if (ranges.size() == kMaxOpenFetches) return false;
  ranges.push_back(blob.subspan(fetch.offset, fetch.size));
  return true;
}

void ContentServer::send_chunks() {
  allowance_ = std::min(allowance_ + bytes_per_tick_, bytes_per_tick_);
  auto next = fetches_.upper_bound(last_served_);
  for (std::size_t skipped = 0; allowance_ > 0 && skipped < fetches_.size();) {
    if (next == fetches_.end()) next = fetches_.begin();
    skipped = send_chunk(next->first, next->second) ? 0 : skipped + 1;
    next = next->second.empty() ? fetches_.erase(next) : std::next(next);
  }
}

bool ContentServer::send_chunk(PeerId peer, std::deque<ByteView>& ranges) {
  const auto info = transport_.info(peer);
  if (!info || info->backlog > kMaxQueued) return false;
  ByteView& range = ranges.front();
  const ByteView part = range.first(std::min(range.size(), kMaxChunkSize));
  transport_.send(peer, Channel::kContent, encode_message(Chunk{{part.begin(), part.end()}}));
  allowance_ -= static_cast<double>(part.size() + transport_.overhead());
  last_served_ = peer;
  range = range.subspan(part.size());
  if (range.empty()) ranges.pop_front();
  return true;
}

}  // namespace switchback
