#include "common/net/memory_network.h"

#include <algorithm>
#include <map>
#include <utility>
#include <vector>

#include "common/net/datagram.h"
#include "common/net/event_queue.h"
#include "common/net/link_emulator.h"
#include "common/net/memory/connection.h"

namespace switchback {
namespace {

using memory::Datagram;
using memory::ProtocolCommand;

// The link between one client and whichever server listens.
struct EmulatedLink {
  LinkSpec spec;
  Address client;
  DelayLine<Datagram> up;
  DelayLine<Datagram> down;
  bool abandoned = false;  // by its client
  bool answered = false;   // by a server, which no late request should open it to again
  PeerId at_server = kNoPeer;
};

const ProtocolCommand* find_command(const Datagram& datagram, ProtocolCommand::Kind kind) {
  const auto found = std::ranges::find(datagram.commands, kind, &ProtocolCommand::kind);
  return found == datagram.commands.end() ? nullptr : &*found;
}

Datagram closing_datagram(DisconnectReason reason) {
  return {{{.kind = ProtocolCommand::Kind::kClose, .reason = reason}}};
}

}  // namespace

struct MemoryNetwork::State {
  Random random;
  std::vector<std::shared_ptr<EmulatedLink>> links;
  std::uint32_t clients = 0;
};

namespace {

// What a server and a client have in common: connections, once they are open.
class Endpoint : public Transport {
 public:
  explicit Endpoint(bool is_server) : is_server_(is_server) {}
  ~Endpoint() override {
    for (auto& [id, peer] : peers_) {
      transmit(*peer.link, closing_datagram(peer.closing.value_or(DisconnectReason::kClosed)));
    }
  }

  void send(PeerId id, Channel channel, ByteView message) override {
    check_message_size(message.size(), channel, is_server_);
    const auto peer = peers_.find(id);
    if (peer == peers_.end() || peer->second.closing) return;
    memory::Connection& connection = peer->second.connection;
    if (connection.backlog() <= kMaxBacklog) connection.send(channel, message);
  }

  void flush(double now) override {
    now_ = now;
    for (auto& [id, peer] : peers_) {
      for (const Datagram& datagram : peer.connection.flush(now)) transmit(*peer.link, datagram);
      if (peer.closing && peer.connection.backlog() == 0 && now >= peer.next_close_at) {
        transmit(*peer.link, closing_datagram(*peer.closing));
        peer.next_close_at = now + kConnectRetryInterval;
      }
    }
  }

  void disconnect(PeerId id, DisconnectReason reason) override {
    const auto peer = peers_.find(id);
    if (peer != peers_.end() && !peer->second.closing) peer->second.closing = reason;
  }
  bool closing() const override {
    return std::ranges::any_of(peers_, [](const auto& peer) { return !!peer.second.closing; });
  }

  Traffic traffic() const override { return traffic_; }
  std::optional<PeerInfo> info(PeerId id) const override {
    const auto peer = peers_.find(id);
    if (peer == peers_.end() || peer->second.closing) return std::nullopt;
    return PeerInfo{
        .address = is_server_ ? peer->second.link->client : Address{kLoopback, kDefaultPort},
        .backlog = peer->second.connection.backlog()};
  }

 protected:
  void begin_poll(double now) {
    now_ = now;
    events_.clear();
  }

  std::span<const TransportEvent> end_poll() {
    for (auto next = peers_.begin(); next != peers_.end();) {
      auto& [id, peer] = *next++;
      if (now_ - peer.connection.last_received_at() > kPeerTimeout) {
        drop(id, DisconnectReason::kTimedOut);
      } else if (peer.connection.backlog() > kMaxBacklog) {
        drop(id, DisconnectReason::kOverLimit);
      }
    }
    return events_.events();
  }

  PeerId open(const std::shared_ptr<EmulatedLink>& link) {
    const PeerId id{++last_id_};
    peers_.emplace(id, Peer{link, memory::Connection(now_)});
    events_.add_connected(id);
    return id;
  }
  void fail(DisconnectReason reason) { events_.add_disconnected(PeerId{++last_id_}, reason); }
  bool has(PeerId id) const { return peers_.contains(id); }
  std::size_t peer_count() const { return peers_.size(); }

  void deliver(PeerId id, const Datagram& datagram) {
    const auto found = peers_.find(id);
    if (found == peers_.end()) return;
    Peer& peer = found->second;
    peer.connection.receive(datagram, now_, id, peer.closing ? nullptr : &events_);
    if (const ProtocolCommand* close = find_command(datagram, ProtocolCommand::Kind::kClose))
      drop(id, close->reason);
  }

  void transmit(EmulatedLink& link, const Datagram& datagram) {
    ++traffic_.datagrams_sent;
    traffic_.bytes_sent += datagram.size();
    link.down.start(now_);
    (is_server_ ? link.down : link.up).send(link.spec, now_, datagram, datagram.size());
  }

  std::optional<Datagram> receive_from(EmulatedLink& link) {
    std::optional<Datagram> datagram = (is_server_ ? link.up : link.down).receive(now_);
    if (datagram) {
      ++traffic_.datagrams_received;
      traffic_.bytes_received += datagram->size();
    }
    return datagram;
  }

 private:
  struct Peer {
    std::shared_ptr<EmulatedLink> link;
    memory::Connection connection;
    std::optional<DisconnectReason> closing;
    double next_close_at = -1e300;
  };

  // Our close doubles as the acknowledgment of the other side's.
  void drop(PeerId id, DisconnectReason reason) {
    const auto peer = peers_.extract(id);
    if (peer.mapped().closing) return;
    events_.add_disconnected(id, reason);
    transmit(*peer.mapped().link, closing_datagram(reason));
  }

  bool is_server_;
  double now_ = 0;
  std::uint64_t last_id_ = 0;
  std::map<PeerId, Peer> peers_;
  EventQueue events_;
  Traffic traffic_;
};

class MemoryServer final : public Endpoint {
 public:
  MemoryServer(std::shared_ptr<MemoryNetwork::State> network, std::size_t max_peers)
      : Endpoint(true), network_(std::move(network)), max_peers_(max_peers) {
    for (const auto& link : network_->links) link->at_server = kNoPeer;
  }

  std::span<const TransportEvent> poll(double now) override {
    begin_poll(now);
    for (const auto& link : network_->links) {
      while (const std::optional<Datagram> datagram = receive_from(*link)) {
        if (find_command(*datagram, ProtocolCommand::Kind::kConnect) != nullptr) answer(link);
        deliver(link->at_server, *datagram);
      }
    }
    std::erase_if(network_->links,
                  [](const auto& link) { return link->abandoned && link->up.empty(); });
    return end_poll();
  }

 private:
  void answer(const std::shared_ptr<EmulatedLink>& link) {
    if (!link->answered && peer_count() >= max_peers_) {
      transmit(*link, closing_datagram(DisconnectReason::kServerFull));
      return;
    }
    if (!std::exchange(link->answered, true)) link->at_server = open(link);
    if (has(link->at_server)) transmit(*link, {{{.kind = ProtocolCommand::Kind::kAccept}}});
  }

  std::shared_ptr<MemoryNetwork::State> network_;
  std::size_t max_peers_;
};

class MemoryClient final : public Endpoint {
 public:
  explicit MemoryClient(std::shared_ptr<EmulatedLink> link)
      : Endpoint(false), link_(std::move(link)) {}
  ~MemoryClient() override { link_->abandoned = true; }

  std::span<const TransportEvent> poll(double now) override {
    begin_poll(now);
    while (const std::optional<Datagram> datagram = receive_from(*link_)) {
      if (connecting_) on_connect_reply(*datagram);
      deliver(server_, *datagram);
    }
    if (connecting_) keep_connecting(now);
    return end_poll();
  }

  LinkSpec* link() override { return &link_->spec; }

 private:
  void on_connect_reply(const Datagram& datagram) {
    connecting_ = false;
    if (const ProtocolCommand* refusal = find_command(datagram, ProtocolCommand::Kind::kClose)) {
      fail(refusal->reason);
    } else {
      server_ = open(link_);
    }
  }

  void keep_connecting(double now) {
    const double first = first_request_at_.value_or(now);
    first_request_at_ = first;
    if (now - first > kPeerTimeout) {
      connecting_ = false;
      fail(DisconnectReason::kNoAnswer);
    } else if (now >= next_request_at_) {
      next_request_at_ = now + kConnectRetryInterval;
      transmit(*link_, {{{.kind = ProtocolCommand::Kind::kConnect}}});
    }
  }

  std::shared_ptr<EmulatedLink> link_;
  PeerId server_ = kNoPeer;
  bool connecting_ = true;
  std::optional<double> first_request_at_;
  double next_request_at_ = -1e300;
};

}  // namespace

MemoryNetwork::MemoryNetwork(std::uint64_t seed)
    : state_(std::make_shared<State>(State{Random(seed)})) {}

std::unique_ptr<Transport> MemoryNetwork::listen(std::size_t max_peers) {
  return std::make_unique<MemoryServer>(state_, max_peers);
}

std::unique_ptr<Transport> MemoryNetwork::connect(const LinkSpec& link, std::uint32_t host) {
  const std::uint32_t number = ++state_->clients;
  const Address address{host != 0 ? host : 0x0a000000 + number,
                        static_cast<std::uint16_t>(1024 + number % 60'000)};
  state_->links.push_back(std::make_shared<EmulatedLink>(
      EmulatedLink{link, address, DelayLine<Datagram>(state_->random.bits()),
                   DelayLine<Datagram>(state_->random.bits())}));
  return std::make_unique<MemoryClient>(state_->links.back());
}

}  // namespace switchback
