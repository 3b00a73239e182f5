// Finds the servers of the local network by broadcasting a status query, and never blocks.
//
// A server takes a broadcast as it does any query without a challenge, so it answers with less than
// it was sent. Whoever answers is then asked directly.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <set>
#include <span>
#include <vector>

#include "common/net/query/status_query.h"
#include "common/platform/subnets.h"

namespace switchback {

inline constexpr int kLanPortCount = 8;  // from the default port upward
inline constexpr std::size_t kMaxLanServers = 64;
inline constexpr double kLanSearchTime = 60;   // s
inline constexpr double kLanSearchPeriod = 2;  // s

std::vector<std::uint16_t> lan_ports();

class LanSearch {
 public:
  // Throws std::runtime_error if it gets no socket.
  explicit LanSearch(std::vector<Subnet> subnets, std::vector<std::uint16_t> ports = lan_ports());

  // Call it every frame. It broadcasts for kLanSearchTime from the first call, and after that only
  // keeps the status of what it has found fresh. `now` is in seconds.
  void poll(double now);

  bool has_network() const { return !subnets_.empty(); }
  bool searching() const { return searching_; }
  // In the order in which they answered. One that falls silent stays, so that no row of a list
  // moves under the user's hand.
  std::span<const Address> servers() const { return servers_; }
  const QueryResult& status_of(const Address& server) const;

 private:
  void send_round(double now);
  void take_replies(double now);
  void settle_candidates();
  bool is_listed(const Address& server) const;

  std::vector<Subnet> subnets_;
  std::vector<std::uint16_t> ports_;
  UdpSocket socket_;
  StatusQuery query_;
  bool searching_;
  std::optional<double> ends_at_;
  double next_round_at_ = -1e300;
  std::set<Address> candidates_;  // that have answered a broadcast, and are being asked
  std::vector<Address> servers_;
};

}  // namespace switchback
