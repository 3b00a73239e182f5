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
using memory::Piece;

// The link between one client and whichever server listens.
struct Wire {
  LinkSpec spec;
  Address client;
  DelayLine<Datagram> up;
  DelayLine<Datagram> down;
  bool abandoned = false;  // by its client
  bool answered = false;   // by a server, which no late knock should open it to again
  PeerId at_server = kNoPeer;
};

const Piece* find_piece(const Datagram& datagram, Piece::Kind kind) {
  const auto found = std::ranges::find(datagram.pieces, kind, &Piece::kind);
  return found == datagram.pieces.end() ? nullptr : &*found;
}

Datagram closing_datagram(DisconnectReason reason) {
  return {{{.kind = Piece::Kind::kClose, .reason = reason}}};
}

}  // namespace

struct MemoryNetwork::Hub {
  Random random;
  std::vector<std::shared_ptr<Wire>> wires;
  std::uint32_t clients = 0;
};

namespace {

// What a server and a client have in common: connections, once they are open.
class Endpoint : public Transport {
 public:
  explicit Endpoint(bool is_server) : is_server_(is_server) {}
  ~Endpoint() override {
    for (auto& [id, peer] : peers_) {
      transmit(*peer.wire, closing_datagram(peer.closing.value_or(DisconnectReason::kClosed)));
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
      for (const Datagram& datagram : peer.connection.flush(now)) transmit(*peer.wire, datagram);
      if (peer.closing && peer.connection.backlog() == 0 && now >= peer.next_farewell) {
        transmit(*peer.wire, closing_datagram(*peer.closing));
        peer.next_farewell = now + kKnockInterval;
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

  std::size_t max_unreliable_size() const override { return kMaxUnsplitSize; }
  std::size_t overhead() const override { return kStateOverhead; }
  Traffic traffic() const override { return traffic_; }
  std::optional<PeerInfo> info(PeerId id) const override {
    const auto peer = peers_.find(id);
    if (peer == peers_.end() || peer->second.closing) return std::nullopt;
    return PeerInfo{
        .address = is_server_ ? peer->second.wire->client : Address{kLoopback, kDefaultPort},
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
      if (now_ - peer.connection.heard_at() > kPeerTimeout) {
        drop(id, DisconnectReason::kTimedOut);
      } else if (peer.connection.backlog() > kMaxBacklog) {
        drop(id, DisconnectReason::kOverLimit);
      }
    }
    return events_.events();
  }

  PeerId open(const std::shared_ptr<Wire>& wire) {
    const PeerId id{++last_id_};
    peers_.emplace(id, Peer{wire, memory::Connection(now_)});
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
    if (const Piece* close = find_piece(datagram, Piece::Kind::kClose)) drop(id, close->reason);
  }

  void transmit(Wire& wire, const Datagram& datagram) {
    ++traffic_.datagrams_sent;
    traffic_.bytes_sent += datagram.size();
    wire.down.start(now_);
    (is_server_ ? wire.down : wire.up).send(wire.spec, now_, datagram, datagram.size());
  }

  std::optional<Datagram> take(Wire& wire) {
    std::optional<Datagram> datagram = (is_server_ ? wire.up : wire.down).receive(now_);
    if (datagram) {
      ++traffic_.datagrams_received;
      traffic_.bytes_received += datagram->size();
    }
    return datagram;
  }

 private:
  struct Peer {
    std::shared_ptr<Wire> wire;
    memory::Connection connection;
    std::optional<DisconnectReason> closing;
    double next_farewell = -1e300;
  };

  // The farewell doubles as the acknowledgment of the other side's.
  void drop(PeerId id, DisconnectReason reason) {
    const auto peer = peers_.extract(id);
    if (peer.mapped().closing) return;
    events_.add_disconnected(id, reason);
    transmit(*peer.mapped().wire, closing_datagram(reason));
  }

  bool is_server_;
  double now_ = 0;
  std::uint64_t last_id_ = 0;
  std::map<PeerId, Peer> peers_;
  EventQueue events_;
  Traffic traffic_;
};

class Server final : public Endpoint {
 public:
  Server(std::shared_ptr<MemoryNetwork::Hub> hub, std::size_t max_peers)
      : Endpoint(true), hub_(std::move(hub)), max_peers_(max_peers) {
    for (const auto& wire : hub_->wires) wire->at_server = kNoPeer;
  }

  std::span<const TransportEvent> poll(double now) override {
    begin_poll(now);
    for (const auto& wire : hub_->wires) {
      while (const std::optional<Datagram> datagram = take(*wire)) {
        if (find_piece(*datagram, Piece::Kind::kKnock) != nullptr) answer(wire);
        deliver(wire->at_server, *datagram);
      }
    }
    std::erase_if(hub_->wires,
                  [](const auto& wire) { return wire->abandoned && wire->up.empty(); });
    return end_poll();
  }

 private:
  void answer(const std::shared_ptr<Wire>& wire) {
    if (!wire->answered && peer_count() >= max_peers_) {
      transmit(*wire, closing_datagram(DisconnectReason::kServerFull));
      return;
    }
    if (!std::exchange(wire->answered, true)) wire->at_server = open(wire);
    if (has(wire->at_server)) transmit(*wire, {{{.kind = Piece::Kind::kAccept}}});
  }

  std::shared_ptr<MemoryNetwork::Hub> hub_;
  std::size_t max_peers_;
};

class Client final : public Endpoint {
 public:
  explicit Client(std::shared_ptr<Wire> wire) : Endpoint(false), wire_(std::move(wire)) {}
  ~Client() override { wire_->abandoned = true; }

  std::span<const TransportEvent> poll(double now) override {
    begin_poll(now);
    while (const std::optional<Datagram> datagram = take(*wire_)) {
      if (knocking_) take_answer(*datagram);
      deliver(server_, *datagram);
    }
    if (knocking_) knock(now);
    return end_poll();
  }

  LinkSpec* link() override { return &wire_->spec; }

 private:
  void take_answer(const Datagram& datagram) {
    knocking_ = false;
    if (const Piece* refusal = find_piece(datagram, Piece::Kind::kClose)) {
      fail(refusal->reason);
    } else {
      server_ = open(wire_);
    }
  }

  void knock(double now) {
    const double first = first_knock_.value_or(now);
    first_knock_ = first;
    if (now - first > kPeerTimeout) {
      knocking_ = false;
      fail(DisconnectReason::kNoAnswer);
    } else if (now >= next_knock_) {
      next_knock_ = now + kKnockInterval;
      transmit(*wire_, {{{.kind = Piece::Kind::kKnock}}});
    }
  }

  std::shared_ptr<Wire> wire_;
  PeerId server_ = kNoPeer;
  bool knocking_ = true;
  std::optional<double> first_knock_;
  double next_knock_ = -1e300;
};

}  // namespace

MemoryNetwork::MemoryNetwork(std::uint64_t seed) : hub_(std::make_shared<Hub>(Hub{Random(seed)})) {}

std::unique_ptr<Transport> MemoryNetwork::listen(std::size_t max_peers) {
  return std::make_unique<Server>(hub_, max_peers);
}

std::unique_ptr<Transport> MemoryNetwork::connect(const LinkSpec& link, std::uint32_t host) {
  const std::uint32_t number = ++hub_->clients;
  const Address address{host != 0 ? host : 0x0a000000 + number,
                        static_cast<std::uint16_t>(1024 + number % 60'000)};
  hub_->wires.push_back(
      std::make_shared<Wire>(Wire{link, address, DelayLine<Datagram>(hub_->random.bits()),
                                  DelayLine<Datagram>(hub_->random.bits())}));
  return std::make_unique<Client>(hub_->wires.back());
}

}  // namespace switchback
