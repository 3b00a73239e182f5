#include "common/net/query/lan_search.h"

#include <algorithm>
#include <numeric>
#include <utility>

#include "common/core/assert.h"

namespace switchback {

constexpr int kMaxRepliesAtOnce = 256;

std::vector<std::uint16_t> lan_ports() {
  std::vector<std::uint16_t> ports(kLanPortCount);
  std::iota(ports.begin(), ports.end(), kDefaultPort);
  return ports;
}

LanSearch::LanSearch(std::vector<Subnet> subnets, std::vector<std::uint16_t> ports)
    : subnets_(std::move(subnets)), ports_(std::move(ports)), searching_(has_network()) {
  allow_broadcast(socket_.handle());
}

void LanSearch::poll(double now) {
  if (!ends_at_) ends_at_ = now + kLanSearchTime;
  searching_ = searching_ && now < *ends_at_;
  query_.poll(now);
  settle_candidates();
  if (now >= next_round_at_) send_round(now);
  if (searching_) take_replies(now);
}

const QueryResult& LanSearch::status_of(const Address& server) const {
  const QueryResult* result = query_.find(server);
  SB_ASSERT(result != nullptr);
  return *result;
}

void LanSearch::send_round(double now) {
  next_round_at_ = now + kLanSearchPeriod;
  for (const Address& server : servers_) query_.ask(server, now);
  if (!searching_) return;
  const Bytes request = a2s::encode_request({});
  for (const Subnet& subnet : subnets_) {
    for (const std::uint16_t port : ports_) socket_.send({subnet.broadcast_host(), port}, request);
  }
}

// A reply's source may be forged, so nothing is sent where the broadcast itself did not go.
void LanSearch::take_replies(double now) {
  for (int i = 0; i < kMaxRepliesAtOnce; ++i) {
    const std::optional<UdpSocket::Datagram> reply = socket_.receive();
    if (!reply) return;
    const Address& from = reply->from;
    const bool was_asked =
        std::ranges::count(ports_, from.port) > 0 &&
        std::ranges::any_of(subnets_, [&](const Subnet& each) { return each.contains(from.host); });
    if (!was_asked || is_listed(from) || !a2s::decode_reply(reply->bytes)) continue;
    if (servers_.size() + candidates_.size() < kMaxLanServers && candidates_.insert(from).second)
      query_.ask(from, now);
  }
}

void LanSearch::settle_candidates() {
  std::erase_if(candidates_, [&](const Address& server) {
    if (query_.is_asking(server)) return false;
    const QueryResult& result = status_of(server);
    if (result.state == QueryResult::State::kAnswered && result.status.info.is_switchback() &&
        !is_listed(server))
      servers_.push_back(server);
    return true;
  });
}

// A server of this machine answers on each of its subnets, and is listed once.
bool LanSearch::is_listed(const Address& server) const {
  const auto is_own = [&](const Address& address) {
    return std::ranges::count(subnets_, address.host, &Subnet::host) > 0;
  };
  return std::ranges::any_of(servers_, [&](const Address& listed) {
    return listed == server || (listed.port == server.port && is_own(listed) && is_own(server));
  });
}

}  // namespace switchback
