// What a server and a client on ENet have in common: one socket, and connections once they are
// open.
#pragma once

#include <enet/enet.h>

#include <cstddef>
#include <cstdint>
#include <memory>
#include <vector>

#include "common/net/enet/block_pool.h"
#include "common/net/event_queue.h"
#include "common/net/transport.h"
#include "common/platform/socket_tuning.h"

namespace switchback {

inline constexpr int kLargeSocketBuffer = 4 << 20;  // bytes

inline ENetAddress to_enet(const Address& address) {
  return {ENET_HOST_TO_NET_32(address.host), address.port};
}
inline Address from_enet(const ENetAddress& address) {
  return {ENET_NET_TO_HOST_32(address.host), address.port};
}

class EnetHost : public Transport {
 public:
  ~EnetHost() override;

  void send(PeerId peer, Channel channel, ByteView message) override;
  void flush(double now) override;
  void disconnect(PeerId peer, DisconnectReason reason) override;
  bool closing() const override;
  std::optional<PeerInfo> info(PeerId peer) const override;
  Traffic traffic() const override { return traffic_; }

  Address address() const;

 protected:
  enum class FilterResult : std::uint8_t { kPassToEnet, kHandled, kRejected };

  // Our side of one of ENet's peers.
  struct Slot {
    enum class Phase : std::uint8_t { kFree, kHalfOpen, kOpen, kClosing };

    Phase phase = Phase::kFree;
    bool joining = true;  // until its first StateDatagram
    PeerId id = kNoPeer;
    double since = 0;  // when the phase began
    double last_received_at = 0;
    double pinged_at = 0;
    std::size_t backlog = 0;
    DisconnectReason close_reason = DisconnectReason::kClosed;
  };

  EnetHost(const Address& bind, std::size_t slot_count, bool is_server);

  static std::size_t slot_of(PeerId peer);

  // Sees every datagram before ENet does.
  virtual FilterResult filter(const Address& from, ByteView datagram) = 0;

  // Receives, and fills `events()` afresh.
  void service(double now);
  // Notes a sign of life, if the datagram is for a slot that belongs to its sender.
  const ENetPeer* mark_received(const Address& from, ByteView datagram);
  // Past ENet. A failure counts as a loss.
  void send_raw(const Address& to, ByteView datagram);
  // Tells the owner and the peer, if it got as far as being open, and frees the slot.
  void drop(std::size_t index, DisconnectReason reason);
  void release(std::size_t index);
  void disconnect_all_now();

  ENetHost& host() { return *host_; }
  const std::vector<Slot>& slots() const { return slots_; }
  std::size_t connection_count() const { return connection_count_; }  // open or closing
  EventQueue& events() { return events_; }
  double now() const { return now_; }

 private:
  static int intercept(ENetHost* host, ENetEvent* event);

  // Returns false for anything but a StateDatagram of one of our connections.
  bool receive_state(const Address& from, ByteView datagram);
  void ping_if_due(std::size_t index);
  void on_event(const ENetEvent& event);
  void open(std::size_t index);
  // Ends a connection that has timed out, passed its backlog or finished closing.
  void update_slot(std::size_t index);
  void count_traffic();
  std::optional<std::size_t> find_open(PeerId peer) const;

  bool is_server_;
  std::vector<Slot> slots_;
  BlockPool pool_;
  ENetHost* host_ = nullptr;
  std::shared_ptr<DatagramBatches> batches_;  // none for a single peer
  std::size_t connection_count_ = 0;
  std::uint64_t serial_ = 0;
  double now_ = 0;
  EventQueue events_;
  Traffic traffic_;
};

}  // namespace switchback
