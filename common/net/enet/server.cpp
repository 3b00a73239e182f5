#include <algorithm>
#include <array>
#include <utility>

#include "common/net/encryption/address_cookies.h"
#include "common/net/enet/cookie_exchange.h"
#include "common/net/enet/datagram_filter.h"
#include "common/net/enet/enet_host.h"
#include "common/net/enet/eviction.h"
#include "common/net/udp_transport.h"
#include "common/platform/log.h"

namespace switchback {
namespace {

// With fewer peers than this, the kernel's usual buffer holds several ticks of input.
constexpr std::size_t kManyPeers = 200;

bool is_query(ByteView datagram) {
  return datagram.size() >= 4 && std::ranges::count(datagram.first(4), 0xff) == 4;
}

class EnetServer final : public EnetHost {
 public:
  explicit EnetServer(UdpServerOptions options)
      : EnetHost(options.bind, std::clamp<std::size_t>(options.max_peers, 1, kMaxUdpPeers), true),
        options_(std::move(options)) {
    enlarge_buffers();
  }

  std::span<const TransportEvent> poll(double now) override {
    full_of_admitted_.reset();
    service(now);
    return events().events();
  }

 private:
  void enlarge_buffers() {
    enet_socket_set_option(host().socket, ENET_SOCKOPT_SNDBUF, kLargeSocketBuffer);
    const int granted = set_receive_buffer(host().socket, kLargeSocketBuffer);
    if (granted < kLargeSocketBuffer && slots().size() >= kManyPeers) {
      log::warning(
          "The socket's buffer is {} KiB, which may lose input from hundreds of players. "
          "Raise net.core.rmem_max to {}.",
          granted / 1024, kLargeSocketBuffer);
    }
  }

  FilterResult filter(const Address& from, ByteView datagram) override {
    if (const ENetPeer* peer = mark_received(from, datagram)) {
      std::array<std::uint16_t, kChannelCount> delivered{};
      for (std::size_t i = 0; i < std::min(peer->channelCount, kChannelCount); ++i) {
        delivered[i] = peer->channels[i].incomingReliableSequenceNumber;
      }
      return is_valid_from_client(datagram, delivered) ? FilterResult::kPassToEnet
                                                       : FilterResult::kRejected;
    }
    if (const auto request = decode_cookie_message(datagram)) return answer(from, *request);
    if (const std::optional<std::uint32_t> cookie = connect_cookie(datagram)) {
      if (!cookies_.accepts(*cookie, from, now())) return FilterResult::kRejected;
      if (is_repeated_connect(from, connect_id(datagram))) return FilterResult::kHandled;
      return make_room_for(from) ? FilterResult::kPassToEnet : FilterResult::kRejected;
    }
    if (!is_query(datagram) || !options_.answer_query) return FilterResult::kRejected;
    const Bytes reply = options_.answer_query(from, datagram);
    if (!reply.empty()) send_raw(from, reply);
    return FilterResult::kHandled;
  }

  FilterResult answer(const Address& from, const CookieRequest& request) {
    if (request.kind != CookieRequest::Kind::kRequest) return FilterResult::kRejected;
    CookieReply reply{.kind = CookieReply::Kind::kCookie, .nonce = request.nonce};
    if (request.version != kTransportVersion) {
      reply.kind = CookieReply::Kind::kWrongVersion;
    } else if (is_full() || is_proved_host_at_limit(from, request.cookie)) {
      reply.kind = CookieReply::Kind::kFull;
    } else {
      reply.cookie = cookies_.cookie_for(from, now());
    }
    send_raw(from, encode_cookie_message(reply));
    return FilterResult::kHandled;
  }

  // Counting costs a pass over the slots, so it is done only for an address that has been proved.
  bool is_proved_host_at_limit(const Address& from, std::uint32_t cookie) {
    // Its own port is left out, since a client repeats its request while its connection is half
    // open.
    return cookies_.accepts(cookie, from, now()) && host_is_at_limit(from, from.port);
  }

  bool host_is_at_limit(const Address& from, std::optional<std::uint16_t> except_port = {}) {
    if (from.is_loopback() || (from.is_private() && !options_.limit_private)) return false;
    const auto count = std::ranges::count_if(peers(), [&](const ENetPeer& peer) {
      const Address address = from_enet(peer.address);
      return peer.state != ENET_PEER_STATE_DISCONNECTED && address.host == from.host &&
             address.port != except_port;
    });
    return static_cast<std::size_t>(count) >= options_.max_per_host;
  }

  bool is_repeated_connect(const Address& from, std::uint32_t id) {
    return std::ranges::any_of(peers(), [&](const ENetPeer& peer) {
      return peer.state != ENET_PEER_STATE_DISCONNECTED && from_enet(peer.address) == from &&
             peer.connectID == id;
    });
  }

  bool make_room_for(const Address& from) {
    if (host_is_at_limit(from)) return false;
    if (std::ranges::find(peers(), ENET_PEER_STATE_DISCONNECTED, &ENetPeer::state) != peers().end())
      return true;
    list_eviction_candidates();
    const std::optional<std::size_t> index = choose_to_evict(candidates_);
    if (index) drop(*index, DisconnectReason::kServerFull);
    return index.has_value();
  }

  // Anyone can ask for a cookie, so the answer is worked out at most once a poll.
  bool is_full() {
    if (connection_count() < slots().size()) return false;
    if (!full_of_admitted_) {
      list_eviction_candidates();
      full_of_admitted_ = candidates_.empty();
    }
    return *full_of_admitted_;
  }

  void list_eviction_candidates() {
    candidates_.clear();
    for (const ENetPeer& peer : peers()) {
      const Slot& slot = slots()[peer.incomingPeerID];
      const bool may_evict = slot.id != kNoPeer
                                 ? options_.is_admitted && !options_.is_admitted(slot.id)
                                 : slot.phase == Slot::Phase::kHalfOpen &&
                                       peer.state == ENET_PEER_STATE_ACKNOWLEDGING_CONNECT;
      if (may_evict) {
        candidates_.push_back({from_enet(peer.address).host, slot.since, peer.incomingPeerID});
      }
    }
  }

  std::span<const ENetPeer> peers() { return {host().peers, host().peerCount}; }

  UdpServerOptions options_;
  AddressCookies cookies_;
  std::vector<EvictionCandidate> candidates_;
  std::optional<bool> full_of_admitted_;
};

}  // namespace

UdpServer listen_udp(const UdpServerOptions& options) {
  auto server = std::make_unique<EnetServer>(options);
  const Address address = server->address();
  return {std::move(server), address};
}

}  // namespace switchback
