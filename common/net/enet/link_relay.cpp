#include "common/net/enet/link_relay.h"

#include <algorithm>
#include <limits>
#include <utility>

#include "common/net/transport.h"
#include "common/platform/socket_tuning.h"

namespace switchback {

constexpr int kMaxDatagramsAtOnce = 1024;
constexpr int kRelayBufferSize = 256 << 10;  // bytes, as for ENet's own socket

LinkRelay::LinkRelay(const Address& client, const Address& server, LinkSpec spec,
                     std::uint64_t seed)
    : client_(client),
      server_(server),
      spec_(std::move(spec)),
      socket_({server.is_loopback() ? kLoopback : 0, 0}),
      up_(Random(seed).bits()),
      down_(Random(~seed).bits()) {
  filter_unreadable_datagrams(socket_.handle());
  set_receive_buffer(socket_.handle(), kRelayBufferSize);
}

LinkRelay::~LinkRelay() {
  receive_all(forwarded_at_.value_or(0), 0);
  while (const std::optional<Bytes> datagram = up_.receive(std::numeric_limits<double>::max())) {
    socket_.send(server_, *datagram);
  }
}

// The relay runs only when its owner does. So that this adds no delay on average, a datagram from
// the server counts as having come midway since the last call, and one for it leaves at the
// nearest call.
void LinkRelay::forward(double now) {
  const double since = now - forwarded_at_.value_or(now);
  forwarded_at_ = now;
  if (since > 0.001) interval_ = std::min(since, 0.05);
  down_.start(now);
  receive_all(now, since);
  while (const std::optional<Bytes> datagram = up_.receive(now + interval_ / 2)) {
    socket_.send(server_, *datagram);
  }
  while (const std::optional<Bytes> datagram = down_.receive(now)) {
    socket_.send(client_, *datagram);
  }
}

void LinkRelay::receive_all(double now, double since) {
  for (int i = 0; i < kMaxDatagramsAtOnce; ++i) {
    const std::optional<UdpSocket::Datagram> datagram = socket_.receive();
    if (!datagram) return;
    const Bytes& bytes = datagram->bytes;
    if (bytes.empty() || bytes.size() > kMtu) continue;
    const std::size_t on_wire = bytes.size() + kIpAndUdpHeaderSize;
    if (datagram->from == client_) up_.send(spec_, now, bytes, on_wire);
    if (datagram->from == server_) down_.send(spec_, now - since / 2, bytes, on_wire);
  }
}

}  // namespace switchback
