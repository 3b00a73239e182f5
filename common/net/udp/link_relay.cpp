#include "common/net/udp/link_relay.h"

#include <algorithm>
#include <array>
#include <cerrno>
#include <limits>
#include <stdexcept>
#include <utility>

#include "common/net/datagram.h"
#include "common/net/udp/socket_filter.h"

namespace switchback {
namespace {

constexpr int kMaxDatagramsAtOnce = 1024;

}  // namespace

LinkRelay::LinkRelay(const Address& client, const Address& server, LinkSpec spec,
                     std::uint64_t seed)
    : client_(client),
      server_(server),
      spec_(std::move(spec)),
      socket_(enet_socket_create(ENET_SOCKET_TYPE_DATAGRAM)),
      up_(Random(seed).bits()),
      down_(Random(~seed).bits()) {
  const ENetAddress local = to_enet({server.is_loopback() ? kLoopback : 0, 0});
  if (socket_ == ENET_SOCKET_NULL || enet_socket_bind(socket_, &local) != 0) {
    enet_socket_destroy(socket_);
    throw std::runtime_error("cannot open a socket for the emulated link");
  }
  filter_unreadable_datagrams(socket_);
  enet_socket_set_option(socket_, ENET_SOCKOPT_NONBLOCK, 1);
  enet_socket_set_option(socket_, ENET_SOCKOPT_RCVBUF, ENET_HOST_RECEIVE_BUFFER_SIZE);
}

LinkRelay::~LinkRelay() {
  take_in(pumped_at_.value_or(0), 0);
  while (const std::optional<Bytes> datagram = up_.receive(std::numeric_limits<double>::max())) {
    send_datagram(socket_, server_, *datagram);
  }
  enet_socket_destroy(socket_);
}

// The relay runs only when its owner does. So that this adds no delay on average, a datagram from
// the server counts as having come midway since the last pump, and one for it leaves at the
// nearest pump.
void LinkRelay::pump(double now) {
  const double since = now - pumped_at_.value_or(now);
  pumped_at_ = now;
  if (since > 0.001) interval_ = std::min(since, 0.05);
  down_.start(now);
  take_in(now, since);
  while (const std::optional<Bytes> datagram = up_.receive(now + interval_ / 2)) {
    send_datagram(socket_, server_, *datagram);
  }
  while (const std::optional<Bytes> datagram = down_.receive(now)) {
    send_datagram(socket_, client_, *datagram);
  }
}

void LinkRelay::take_in(double now, double since) {
  std::array<std::uint8_t, kMtu> bytes{};
  ENetBuffer buffer{};
  buffer.data = bytes.data();
  buffer.dataLength = bytes.size();
  for (int i = 0; i < kMaxDatagramsAtOnce; ++i) {
    ENetAddress from{};
    errno = 0;
    const int size = enet_socket_receive(socket_, &from, &buffer, 1);
    if (errno == EWOULDBLOCK) return;
    if (size <= 0) continue;
    const Bytes datagram(bytes.begin(), bytes.begin() + size);
    const std::size_t on_wire = datagram.size() + kIpAndUdpHeaderSize;
    if (from_enet(from) == client_) up_.send(spec_, now, datagram, on_wire);
    if (from_enet(from) == server_) down_.send(spec_, now - since / 2, datagram, on_wire);
  }
}

}  // namespace switchback
