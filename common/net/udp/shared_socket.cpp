// Many clients on one socket.
#include <algorithm>
#include <deque>
#include <utility>

#include "common/net/udp/dialer.h"
#include "common/net/udp/enet_filter.h"
#include "common/net/udp/enet_host.h"
#include "common/net/udp/link_relay.h"
#include "common/net/udp_transport.h"

namespace switchback {
namespace {

// What the socket keeps for one of its clients.
struct Line {
  std::optional<Dialer> dialer{std::in_place};  // until it is connected, or has given up
  PeerId peer = kNoPeer;
  EventQueue waiting;
};

class Hub final : public EnetHost {
 public:
  Hub(const UdpClientOptions& options, std::size_t capacity)
      : EnetHost(local_address(options), capacity, false),
        next_hop_(reachable(options.server)),
        owners_(capacity) {
    enet_socket_set_option(host().socket, ENET_SOCKOPT_RCVBUF, kLargeSocketBuffer);
    if (options.link) {
      next_hop_ = relay_.emplace(address(), next_hop_, *options.link, options.link_seed).address();
    }
  }
  // While the relay is still there to pass them on.
  ~Hub() override { say_farewells(); }

  Line& add_line() { return lines_.emplace_back(); }

  std::span<const TransportEvent> poll(double now) override {
    if (relay_) relay_->pump(now);
    service(now);
    for (const TransportEvent& event : events().events()) hand_out(event);
    for (Line& line : lines_) {
      if (line.dialer) dial(line, *line.dialer, now);
    }
    return {};
  }

  void flush(double now) override {
    EnetHost::flush(now);
    if (relay_) relay_->pump(now);
  }

  void hang_up(Line& line) {
    disconnect(line.peer, DisconnectReason::kClosed);
    line.dialer.reset();
    const auto owned = std::ranges::find(owners_, &line);
    if (owned == owners_.end()) return;
    *owned = nullptr;
    if (line.peer == kNoPeer) release(static_cast<std::size_t>(owned - owners_.begin()));
  }

  bool is_closing(PeerId peer) const {
    const Slot& slot = slots()[slot_of(peer)];
    return slot.id == peer && slot.phase == Slot::Phase::kClosing;
  }

 private:
  Verdict screen(const Address& from, ByteView datagram) override {
    if (hear(from, datagram) != nullptr) {
      return is_fit_from_server(datagram) ? Verdict::kForEnet : Verdict::kRejected;
    }
    const std::optional<Knock> reply = decode_knock(datagram);
    if (from != next_hop_ || !reply) return Verdict::kRejected;
    for (Line& line : lines_) {
      if (line.dialer && line.dialer->hear(*reply)) return Verdict::kHandled;
    }
    return Verdict::kRejected;
  }

  void hand_out(const TransportEvent& event) {
    Line* line = owners_[slot_of(event.peer)];
    if (line == nullptr) return;
    line->dialer.reset();
    line->peer = event.peer;
    line->waiting.add(event, event.message);
  }

  void dial(Line& line, Dialer& dialer, double now) {
    const Dialer::Step step = dialer.next(now);
    if (step == Dialer::Step::kKnock) {
      send_raw(next_hop_, encode_knock(dialer.knock()));
    } else if (step == Dialer::Step::kConnect) {
      const ENetAddress to = to_enet(next_hop_);
      const ENetPeer* peer = enet_host_connect(&host(), &to, kChannelCount, dialer.knock().cookie);
      if (peer != nullptr) owners_[peer->incomingPeerID] = &line;
    } else if (step == Dialer::Step::kGiveUp) {
      line.waiting.add_disconnected(PeerId{1}, dialer.failure());
      hang_up(line);
    }
  }

  Address next_hop_;
  std::optional<LinkRelay> relay_;
  std::deque<Line> lines_;
  std::vector<Line*> owners_;  // of each slot
};

class Extension final : public Transport {
 public:
  explicit Extension(Hub& hub) : hub_(hub), line_(hub.add_line()) {}
  ~Extension() override { hub_.hang_up(line_); }

  std::span<const TransportEvent> poll(double /*now*/) override {
    std::swap(events_, line_.waiting);
    line_.waiting.clear();
    return events_.events();
  }
  void send(PeerId peer, Channel channel, ByteView message) override {
    hub_.send(peer, channel, message);
  }
  void flush(double /*now*/) override {}
  void disconnect(PeerId peer, DisconnectReason reason) override {
    hub_.disconnect(peer, reason);
    if (peer == line_.peer) line_.waiting.clear();
  }
  bool closing() const override { return hub_.is_closing(line_.peer); }
  std::size_t max_unreliable_size() const override { return hub_.max_unreliable_size(); }
  std::size_t overhead() const override { return hub_.overhead(); }
  std::optional<PeerInfo> info(PeerId peer) const override { return hub_.info(peer); }
  Traffic traffic() const override { return hub_.traffic(); }

 private:
  Hub& hub_;
  Line& line_;
  EventQueue events_;
};

}  // namespace

struct SharedSocket::Parts {
  Parts(const UdpClientOptions& options, std::size_t capacity) : hub(options, capacity) {}

  Hub hub;
};

SharedSocket::SharedSocket(const UdpClientOptions& options, std::size_t capacity)
    : parts_(std::make_unique<Parts>(options, capacity)) {}

SharedSocket::~SharedSocket() = default;

std::unique_ptr<Transport> SharedSocket::connect() {
  return std::make_unique<Extension>(parts_->hub);
}

void SharedSocket::receive(double now) { parts_->hub.poll(now); }
void SharedSocket::flush(double now) { parts_->hub.flush(now); }
Traffic SharedSocket::traffic() const { return parts_->hub.traffic(); }

}  // namespace switchback
