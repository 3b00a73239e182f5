// Clients on ENet: one with a socket of its own, or many that share one.
#include <algorithm>
#include <deque>
#include <utility>

#include "common/net/enet/cookie_exchange.h"
#include "common/net/enet/datagram_filter.h"
#include "common/net/enet/enet_host.h"
#include "common/net/enet/link_relay.h"
#include "common/net/udp_transport.h"

namespace switchback {
namespace {

// A server that listens on every address prints 0.0.0.0, and answers from loopback.
Address server_address(const UdpClientOptions& options) {
  return {options.server.host == 0 ? kLoopback : options.server.host, options.server.port};
}

Address local_address(const UdpClientOptions& options) {
  return {options.link || server_address(options).is_loopback() ? kLoopback : 0, 0};
}

// A socket whose peers all lead to one server, perhaps over an emulated link.
class ClientHost : public EnetHost {
 public:
  ClientHost(const UdpClientOptions& options, std::size_t slot_count)
      : EnetHost(local_address(options), slot_count, false),
        server_(server_address(options)),
        next_hop_(server_) {
    if (!options.link) return;
    next_hop_ = relay_.emplace(address(), server_, *options.link, options.link_seed).address();
  }
  // While the relay is still there to pass that on.
  ~ClientHost() override { disconnect_all_now(); }

  void flush(double now) override {
    EnetHost::flush(now);
    if (relay_) relay_->forward(now);
  }
  std::optional<PeerInfo> info(PeerId peer) const override {
    std::optional<PeerInfo> found = EnetHost::info(peer);
    if (found) found->address = server_;
    return found;
  }
  LinkSpec* link() override { return relay_ ? &relay_->spec() : nullptr; }

 protected:
  // Returns whether it answers a request of ours.
  virtual bool on_cookie_reply(const CookieReply& reply) = 0;

  void receive(double now) {
    if (relay_) relay_->forward(now);
    service(now);
  }
  // Sends what the step calls for. Returns ENet's new peer, if it starts a connection.
  const ENetPeer* perform(CookieExchange::Step step, const CookieRequest& request) {
    if (step == CookieExchange::Step::kSendRequest)
      send_raw(next_hop_, encode_cookie_message(request));
    if (step != CookieExchange::Step::kConnect) return nullptr;
    const ENetAddress to = to_enet(next_hop_);
    return enet_host_connect(&host(), &to, kChannelCount, request.cookie);
  }

 private:
  FilterResult filter(const Address& from, ByteView datagram) override {
    if (mark_received(from, datagram) != nullptr) {
      return is_valid_from_server(datagram) ? FilterResult::kPassToEnet : FilterResult::kRejected;
    }
    const std::optional<CookieReply> reply = decode_cookie_message(datagram);
    const bool is_ours = from == next_hop_ && reply && on_cookie_reply(*reply);
    return is_ours ? FilterResult::kHandled : FilterResult::kRejected;
  }

  Address server_;
  Address next_hop_;
  std::optional<LinkRelay> relay_;
};

class SingleClient final : public ClientHost {
 public:
  explicit SingleClient(const UdpClientOptions& options) : ClientHost(options, 1) {}

  std::span<const TransportEvent> poll(double now) override {
    receive(now);
    connecting_ = connecting_ && events().events().empty();
    if (connecting_) keep_connecting(now);
    return events().events();
  }

 private:
  bool on_cookie_reply(const CookieReply& reply) override { return exchange_.accept_reply(reply); }

  void keep_connecting(double now) {
    const CookieExchange::Step step = exchange_.next(now);
    perform(step, exchange_.request());
    if (step != CookieExchange::Step::kGiveUp) return;
    connecting_ = false;
    release(0);
    events().add_disconnected(PeerId{1}, exchange_.failure());
  }

  CookieExchange exchange_;
  bool connecting_ = true;
};

// What a shared socket keeps for one of its clients.
struct ClientState {
  std::optional<CookieExchange> exchange{std::in_place};  // until it is connected, or has given up
  PeerId peer = kNoPeer;
  EventQueue unpolled;
};

}  // namespace

class SharedSocket::Multiplexer final : public ClientHost {
 public:
  Multiplexer(const UdpClientOptions& options, std::size_t capacity)
      : ClientHost(options, capacity), owners_(capacity) {
    set_receive_buffer(host().socket, kLargeSocketBuffer);
  }

  ClientState& add_client() { return clients_.emplace_back(); }

  std::span<const TransportEvent> poll(double now) override {
    receive(now);
    for (const TransportEvent& event : events().events()) dispatch(event);
    for (ClientState& client : clients_) {
      if (client.exchange) keep_connecting(client, *client.exchange, now);
    }
    return {};
  }

  void close(ClientState& client) {
    disconnect(client.peer, DisconnectReason::kClosed);
    client.exchange.reset();
    const auto owned = std::ranges::find(owners_, &client);
    if (owned == owners_.end()) return;
    *owned = nullptr;
    if (client.peer == kNoPeer) release(static_cast<std::size_t>(owned - owners_.begin()));
  }

  bool is_closing(PeerId peer) const {
    const Slot& slot = slots()[slot_of(peer)];
    return slot.id == peer && slot.phase == Slot::Phase::kClosing;
  }

 private:
  bool on_cookie_reply(const CookieReply& reply) override {
    return std::ranges::any_of(clients_, [&](ClientState& client) {
      return client.exchange && client.exchange->accept_reply(reply);
    });
  }

  void dispatch(const TransportEvent& event) {
    ClientState* client = owners_[slot_of(event.peer)];
    if (client == nullptr) return;
    client->exchange.reset();
    client->peer = event.peer;
    client->unpolled.add(event, event.message);
  }

  void keep_connecting(ClientState& client, CookieExchange& exchange, double now) {
    const CookieExchange::Step step = exchange.next(now);
    const ENetPeer* peer = perform(step, exchange.request());
    if (peer != nullptr) owners_[peer->incomingPeerID] = &client;
    if (step != CookieExchange::Step::kGiveUp) return;
    client.unpolled.add_disconnected(PeerId{1}, exchange.failure());
    close(client);
  }

  std::deque<ClientState> clients_;
  std::vector<ClientState*> owners_;  // of each slot
};

class SharedSocket::Client final : public Transport {
 public:
  explicit Client(Multiplexer& socket) : socket_(socket), state_(socket.add_client()) {}
  ~Client() override { socket_.close(state_); }

  std::span<const TransportEvent> poll(double /*now*/) override {
    std::swap(events_, state_.unpolled);
    state_.unpolled.clear();
    return events_.events();
  }
  void send(PeerId peer, Channel channel, ByteView message) override {
    socket_.send(peer, channel, message);
  }
  void flush(double /*now*/) override {}
  void disconnect(PeerId peer, DisconnectReason reason) override {
    socket_.disconnect(peer, reason);
    if (peer == state_.peer) state_.unpolled.clear();
  }
  bool closing() const override { return socket_.is_closing(state_.peer); }
  std::optional<PeerInfo> info(PeerId peer) const override { return socket_.info(peer); }
  Traffic traffic() const override { return socket_.traffic(); }

 private:
  Multiplexer& socket_;
  ClientState& state_;
  EventQueue events_;
};

std::unique_ptr<Transport> connect_udp(const UdpClientOptions& options) {
  return std::make_unique<SingleClient>(options);
}

SharedSocket::SharedSocket(const UdpClientOptions& options, std::size_t capacity)
    : socket_(std::make_unique<Multiplexer>(options, capacity)) {}

SharedSocket::~SharedSocket() = default;

std::unique_ptr<Transport> SharedSocket::connect() { return std::make_unique<Client>(*socket_); }
void SharedSocket::receive(double now) { socket_->poll(now); }
void SharedSocket::flush(double now) { socket_->flush(now); }
Traffic SharedSocket::traffic() const { return socket_->traffic(); }

}  // namespace switchback
