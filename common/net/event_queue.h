// The events of one `Transport::poll`, with the bytes that they point to.
#pragma once

#include <span>
#include <vector>

#include "common/net/transport.h"

namespace switchback {

// Its memory is reused, so a steady poll allocates nothing.
class EventQueue {
 public:
  void clear() {
    events_.clear();
    sizes_.clear();
    bytes_.clear();
  }

  void add(const TransportEvent& event, ByteView message = {}) {
    events_.push_back(event);
    sizes_.push_back(message.size());
    append(bytes_, message);
  }
  void add_connected(PeerId peer) { add({.type = TransportEvent::Type::kConnected, .peer = peer}); }
  void add_disconnected(PeerId peer, DisconnectReason reason) {
    add({.type = TransportEvent::Type::kDisconnected, .peer = peer, .reason = reason});
  }
  void add_message(PeerId peer, Channel channel, ByteView message) {
    add({.peer = peer, .channel = channel}, message);
  }

  std::span<const TransportEvent> events() {
    ByteView rest = bytes_;
    for (std::size_t i = 0; i < events_.size(); ++i) {
      events_[i].message = rest.first(sizes_[i]);
      rest = rest.subspan(sizes_[i]);
    }
    return events_;
  }

 private:
  std::vector<TransportEvent> events_;
  std::vector<std::size_t> sizes_;
  Bytes bytes_;
};

}  // namespace switchback
