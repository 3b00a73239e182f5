// Transports on real sockets, through ENet.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>

#include "common/net/link_spec.h"
#include "common/net/transport.h"
#include "common/platform/clock.h"

namespace switchback {

inline constexpr std::size_t kMaxUdpPeers = 4095;

struct UdpServerOptions {
  Address bind{.port = kDefaultPort};  // port 0 lets the system pick
  // Keep this above the number of players, so that a full server can still say why it refuses.
  std::size_t max_peers = 256;
  std::size_t max_per_host = kMaxUdpPeers;  // connections from one address other than loopback
  bool limit_private = true;                // whether that holds for private addresses
  // Answers a datagram that starts with four 0xff bytes, as a status query does. Empty is no reply.
  std::function<Bytes(const Address& from, ByteView query)> answer_query;
  // When no slot is free, a connection that the owner has not admitted gives way to a new one.
  // Without this, only a half-open one does. It is called during `poll`.
  std::function<bool(PeerId)> is_admitted;
};

struct UdpServer {
  std::unique_ptr<Transport> transport;
  Address address;  // as bound
};

// Throws std::runtime_error when the address cannot be bound.
UdpServer listen_udp(const UdpServerOptions& options);

struct UdpClientOptions {
  Address server;
  std::optional<LinkSpec> link;  // acts on datagrams, beneath ENet
  std::uint64_t link_seed = 1;
};

// Returns at once; `poll` tells how connecting went.
std::unique_ptr<Transport> connect_udp(const UdpClientOptions& options);

// One socket for many clients of one server, which spares a load test most of its system calls.
class SharedSocket {
 public:
  // For up to `capacity` clients, which share any emulated link.
  SharedSocket(const UdpClientOptions& options, std::size_t capacity);
  ~SharedSocket();

  // As `connect_udp`, but the client must not outlive the socket, and its traffic is the socket's.
  std::unique_ptr<Transport> connect();
  // These come before and after each round of the clients' own `poll` and `flush`.
  void receive(double now);
  void flush(double now);
  Traffic traffic() const;

 private:
  class Multiplexer;
  class Client;
  std::unique_ptr<Multiplexer> socket_;
};

}  // namespace switchback
