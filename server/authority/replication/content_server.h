// The level and every model of this run, as the blobs that clients fetch. Fetches are answered in
// turn and at a bounded rate, so that joiners cannot crowd out the snapshots.
#pragma once

#include <deque>
#include <map>
#include <vector>

#include "common/net/transport.h"
#include "proto/messages/messages.h"

namespace switchback {

class ContentServer {
 public:
  ContentServer(Transport& transport, double bytes_per_tick)
      : transport_(transport), bytes_per_tick_(bytes_per_tick) {}

  // The level first, and then each model in order of id.
  void add(Bytes blob);
  const std::vector<BlobInfo>& infos() const { return infos_; }
  const std::vector<Bytes>& blobs() const { return blobs_; }

  // False if there is no such range, or the peer has too many open.
  bool request(PeerId peer, const Fetch& fetch);
  void cancel(PeerId peer) { fetches_.erase(peer); }
  // Once a tick.
  void send_chunks();

 private:
  bool send_chunk(PeerId peer, std::deque<ByteView>& ranges);

  Transport& transport_;
  double bytes_per_tick_;
  double allowance_ = 0;  // bytes
  std::vector<Bytes> blobs_;
  std::vector<BlobInfo> infos_;
  std::map<PeerId, std::deque<ByteView>> fetches_;  // what is left to send of each; none is empty
  PeerId last_served_ = kNoPeer;
};

}  // namespace switchback
