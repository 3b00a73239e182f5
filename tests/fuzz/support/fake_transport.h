// A transport whose other end is the caller.
#pragma once

#include <set>
#include <utility>
#include <vector>

#include "common/net/datagram.h"
#include "common/net/event_queue.h"

namespace switchback::fuzz {

struct Sent {
  Channel channel = Channel::kState;
  Bytes bytes;
};

class FakeTransport final : public Transport {
 public:
  explicit FakeTransport(bool is_server) : is_server_(is_server) {}

  PeerId connect() {
    const PeerId peer{++last_peer_};
    peers_.insert(peer);
    coming_.add_connected(peer);
    return peer;
  }
  void deliver(PeerId peer, Channel channel, ByteView message) {
    if (has(peer)) coming_.add_message(peer, channel, message);
  }
  void hang_up(PeerId peer) {
    if (peers_.erase(peer) > 0) coming_.add_disconnected(peer, DisconnectReason::kClosed);
  }
  bool has(PeerId peer) const { return peers_.contains(peer); }
  std::vector<Sent> take_sent() { return std::exchange(sent_, {}); }

  std::span<const TransportEvent> poll(double /*now*/) override {
    polled_ = std::exchange(coming_, {});
    return polled_.events();
  }
  void send(PeerId peer, Channel channel, ByteView message) override {
    check_message_size(message.size(), channel, is_server_);
    if (has(peer)) sent_.push_back({channel, {message.begin(), message.end()}});
  }
  void flush(double /*now*/) override {}
  void disconnect(PeerId peer, DisconnectReason /*reason*/) override { peers_.erase(peer); }
  bool closing() const override { return false; }
  std::size_t max_unreliable_size() const override { return kMaxUnsplitSize; }
  std::size_t overhead() const override { return kStateOverhead; }
  std::optional<PeerInfo> info(PeerId peer) const override {
    if (!has(peer)) return std::nullopt;
    return PeerInfo{{kLoopback, static_cast<std::uint16_t>(peer)}, PublicKey{1}};
  }
  Traffic traffic() const override { return {}; }

 private:
  bool is_server_;
  std::uint64_t last_peer_ = 0;
  std::set<PeerId> peers_;
  EventQueue coming_;
  EventQueue polled_;
  std::vector<Sent> sent_;
};

}  // namespace switchback::fuzz
