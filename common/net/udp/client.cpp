#include <chrono>

#include "common/net/udp/dialer.h"
#include "common/net/udp/enet_filter.h"
#include "common/net/udp/enet_host.h"
#include "common/net/udp/link_relay.h"
#include "common/net/udp_transport.h"

namespace switchback {
namespace {

class Client final : public EnetHost {
 public:
  explicit Client(const UdpClientOptions& options)
      : EnetHost(local_address(options), 1, false),
        server_(reachable(options.server)),
        next_hop_(server_) {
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
    const bool heard = from == next_hop_ && reply && dialer_.hear(*reply);
    return heard ? Verdict::kHandled : Verdict::kRejected;
  }

  void keep_connecting(double now) {
    connecting_ = events().events().empty();
    if (!connecting_) return;
    const Dialer::Step step = dialer_.next(now);
    if (step == Dialer::Step::kKnock) {
      send_raw(next_hop_, encode_knock(dialer_.knock()));
    } else if (step == Dialer::Step::kConnect) {
      const ENetAddress address = to_enet(next_hop_);
      enet_host_connect(&host(), &address, kChannelCount, dialer_.knock().cookie);
    } else if (step == Dialer::Step::kGiveUp) {
      connecting_ = false;
      release(0);
      events().add_disconnected(PeerId{1}, dialer_.failure());
    }
  }

  Address server_;
  Address next_hop_;
  std::optional<LinkRelay> relay_;
  Dialer dialer_;
  bool connecting_ = true;
};

}  // namespace

std::unique_ptr<Transport> connect_udp(const UdpClientOptions& options) {
  return std::make_unique<Client>(options);
}

}  // namespace switchback
