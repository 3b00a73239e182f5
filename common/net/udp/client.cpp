#include <chrono>

#include "common/net/datagram.h"
#include "common/net/secret_random.h"
#include "common/net/udp/cookie.h"
#include "common/net/udp/enet_filter.h"
#include "common/net/udp/enet_host.h"
#include "common/net/udp/link_relay.h"
#include "common/net/udp_transport.h"

namespace switchback {
namespace {

// A server that listens on every address prints 0.0.0.0, and answers from loopback.
Address reachable(Address server) {
  if (server.host == 0) server.host = kLoopback;
  return server;
}

Address local_address(const UdpClientOptions& options) {
  return {options.link || reachable(options.server).is_loopback() ? kLoopback : 0, 0};
}

class Client final : public EnetHost {
 public:
  explicit Client(const UdpClientOptions& options)
      : EnetHost(local_address(options), 1, false),
        server_(reachable(options.server)),
        next_hop_(server_) {
    fill_with_random(knock_.nonce);
    if (options.link) {
      next_hop_ = relay_.emplace(address(), server_, *options.link, options.link_seed).address();
    }
  }
  // While the relay is still there to pass them on.
  ~Client() override { say_farewells(); }

  std::span<const TransportEvent> poll(double now) override {
    if (relay_) relay_->pump(now);
    service(now);
    if (connecting_) keep_connecting(now);
    return events().events();
  }

  void flush(double now) override {
    EnetHost::flush(now);
    if (relay_) relay_->pump(now);
  }

  std::optional<PeerInfo> info(PeerId peer) const override {
    std::optional<PeerInfo> found = EnetHost::info(peer);
    if (found) found->address = server_;
    return found;
  }

  LinkSpec* link() override { return relay_ ? &relay_->spec() : nullptr; }

 private:
  Verdict screen(const Address& from, ByteView datagram) override {
    if (hear(from, datagram) != nullptr) {
      return is_fit_from_server(datagram) ? Verdict::kForEnet : Verdict::kRejected;
    }
    const std::optional<Knock> reply = decode_knock(datagram);
    if (from != next_hop_ || !reply || reply->nonce != knock_.nonce) return Verdict::kRejected;
    reply_ = reply;
    return Verdict::kHandled;
  }

  // It knocks until it is connected, and so learns if the last slot went to someone else.
  void keep_connecting(double now) {
    const double deadline = deadline_.value_or(now + kPeerTimeout);
    deadline_ = deadline;
    if (!events().events().empty()) {
      connecting_ = false;
    } else if (reply_ && reply_->kind != Knock::Kind::kCookie) {
      give_up(reply_->kind == Knock::Kind::kFull ? DisconnectReason::kServerFull
                                                 : DisconnectReason::kWrongVersion);
    } else if (reply_ && !tried_cookie_) {
      tried_cookie_ = true;
      knock_.cookie = reply_->cookie;
      deadline_ = now + kPeerTimeout;
      const ENetAddress address = to_enet(next_hop_);
      enet_host_connect(&host(), &address, kChannelCount, knock_.cookie);
    } else if (now > deadline) {
      give_up(DisconnectReason::kNoAnswer);
    } else if (now >= next_knock_) {
      next_knock_ = now + kKnockInterval;
      send_raw(next_hop_, encode_knock(knock_));
    }
  }

  void give_up(DisconnectReason reason) {
    connecting_ = false;
    release(0);
    events().add_disconnected(PeerId{1}, reason);
  }

  Address server_;
  Address next_hop_;
  std::optional<LinkRelay> relay_;
  Knock knock_;
  std::optional<Knock> reply_;
  bool connecting_ = true;
  bool tried_cookie_ = false;
  std::optional<double> deadline_;
  double next_knock_ = -1e300;
};

}  // namespace

std::unique_ptr<Transport> connect_udp(const UdpClientOptions& options) {
  return std::make_unique<Client>(options);
}

double steady_seconds() {
  return std::chrono::duration<double>(std::chrono::steady_clock::now().time_since_epoch()).count();
}

}  // namespace switchback
