// What a server and a client on ENet have in common: one socket, and connections once they are
// open.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <vector>

#include "common/net/event_queue.h"
#include "common/net/transport.h"
#include "common/net/udp/block_pool.h"
#include "common/net/udp/socket.h"
#include "common/platform/socket_tuning.h"

namespace switchback {

inline constexpr int kLargeSocketBuffer = 4 << 20;  // bytes

class EnetHost : public Transport {
 public:
  ~EnetHost() override;

  void send(PeerId peer, Channel channel, ByteView message) override;
  void flush(double now) override;
  void disconnect(PeerId peer, DisconnectReason reason) override;
  bool closing() const override;
  std::size_t max_unreliable_size() const override;
  std::size_t overhead() const override;
  std::optional<PeerInfo> info(PeerId peer) const override;
  Traffic traffic() const override { return traffic_; }

  Address address() const { return bound_address(host_->socket); }

 protected:
  enum class Verdict : std::uint8_t { kForEnet, kHandled, kRejected };

  // Our side of one of ENet's peers.
  struct Slot {
    enum class Phase : std::uint8_t { kFree, kHalfOpen, kOpen, kClosing };

    Phase phase = Phase::kFree;
    PeerId id = kNoPeer;
    double since = 0;  // when the phase began
    double heard_at = 0;
    std::size_t backlog = 0;
    DisconnectReason farewell = DisconnectReason::kClosed;
  };

  EnetHost(const Address& bind, std::size_t slot_count, bool is_server);

  static std::size_t slot_of(PeerId peer);

  // Sees every datagram before ENet does.
  virtual Verdict screen(const Address& from, ByteView datagram) = 0;

  // Receives, and fills `events()` afresh.
  void service(double now);
  // Notes a sign of life, if the datagram is for a slot that belongs to its sender.
  const ENetPeer* hear(const Address& from, ByteView datagram);
  void send_raw(const Address& to, ByteView datagram);
  // Tells the owner and the peer, if it got as far as being open, and frees the slot.
  void drop(std::size_t index, DisconnectReason reason);
  void release(std::size_t index);
  void say_farewells();

  ENetHost& host() { return *host_; }
  const std::vector<Slot>& slots() const { return slots_; }
  std::size_t connection_count() const { return connection_count_; }  // open or closing
  EventQueue& events() { return events_; }
  double now() const { return now_; }

 private:
  static int intercept(ENetHost* host, ENetEvent* event);

  void take(const ENetEvent& event);
  void open(std::size_t index);
  void tend(std::size_t index);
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
