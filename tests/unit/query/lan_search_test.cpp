// The search, on subnets of one loopback address, so that nothing is really broadcast.
// scripts/lib/check-lan has a real network.
#include "common/net/query/lan_search.h"

#include <gmock/gmock.h>

#include <list>

#include "common/net/query/status_responder.h"

namespace switchback {
namespace {

struct LanServer {
  LanServer(const Address& address, ServerInfo given) : info(std::move(given)), socket(address) {}

  void serve(double now) {
    while (const auto query = socket.receive()) {
      ++heard;
      if (!silent) socket.send(query->from, responder.answer(query->from, query->bytes, now));
    }
  }

  ServerInfo info;
  UdpSocket socket;
  StatusResponder responder{[this] { return ServerStatus{info}; }};
  int heard = 0;
  bool silent = false;
};

class LanSearches : public testing::Test {
 protected:
  static constexpr std::uint32_t kOneHost = 0xffffffff;

  LanServer& add(ServerInfo info = {}, const Address& address = {kLoopback, 0}) {
    return servers.emplace_back(address, std::move(info));
  }
  void start(std::vector<Subnet> subnets = {{kLoopback, kOneHost}}) {
    std::set<std::uint16_t> ports;
    for (const LanServer& server : servers) ports.insert(server.socket.address().port);
    search.emplace(std::move(subnets), std::vector(ports.begin(), ports.end()));
  }
  // Loopback delivers as it sends, so each round trip takes one step.
  void run(double seconds) {
    for (const double end = now + seconds; now < end; now += 0.05) {
      search->poll(now);
      for (LanServer& server : servers) server.serve(now);
    }
  }

  std::list<LanServer> servers;
  std::optional<LanSearch> search;
  double now = 0;
};

TEST_F(LanSearches, ListOurServersWithPrintableNamesAndNoOtherGame) {
  const Address ours = add({.name = "Pit\x1b[2J\n"}).socket.address();
  add({.folder = "cstrike"});
  add().silent = true;
  start();
  run(5);
  ASSERT_THAT(search->servers(), testing::ElementsAre(ours));
  EXPECT_EQ(search->status_of(ours).status.info.name, "Pit\\x1b[2J\\x0a");
}

TEST_F(LanSearches, ALateServerGoesLastAndOneThatStopsKeepsItsPlace) {
  LanServer& late = add();
  LanServer& early = add();
  late.silent = true;
  start();
  run(5);
  std::swap(late.silent, early.silent);
  run(2 * kLanSearchPeriod + kQueryTimeout);
  ASSERT_THAT(search->servers(),
              testing::ElementsAre(early.socket.address(), late.socket.address()));
  EXPECT_EQ(search->status_of(early.socket.address()).state, QueryResult::State::kTimedOut);
}

TEST_F(LanSearches, EndInTimeAndKeepTheirListFresh) {
  LanServer& found = add();
  LanServer& absent = add();
  absent.silent = true;
  start();
  run(kLanSearchTime + 1);
  EXPECT_FALSE(search->searching());
  found.info.players = 3;
  run(kLanSearchTime);
  EXPECT_LE(absent.heard, kLanSearchTime / kLanSearchPeriod);
  EXPECT_EQ(search->status_of(found.socket.address()).status.info.players, 3);
}

TEST_F(LanSearches, ListNoMoreThanTheLimit) {
  for (std::size_t i = 0; i < kMaxLanServers + 5; ++i) add();
  start();
  run(5);
  EXPECT_EQ(search->servers().size(), kMaxLanServers);
}

TEST_F(LanSearches, ListAServerOfThisMachineOnce) {
  add({}, {kLoopback + 1, add().socket.address().port});
  start({{kLoopback, kOneHost}, {kLoopback + 1, kOneHost}});
  run(5);
  EXPECT_EQ(search->servers().size(), 1);
}

TEST_F(LanSearches, AskNobodyWhomTheBroadcastDidNotReach) {
  const UdpSocket& asked = add().socket;
  const UdpSocket other_port({kLoopback, 0});
  const UdpSocket other_subnet({kLoopback + 1, asked.address().port});
  start();
  search->poll(now);
  const Address searcher = asked.receive().value().from;
  for (const UdpSocket* socket : {&other_port, &other_subnet})
    socket->send(searcher, a2s::encode_reply(a2s::Challenge{1}));
  run(1);
  EXPECT_FALSE(other_port.receive() || other_subnet.receive());
}

TEST_F(LanSearches, WithoutANetworkThereIsNone) {
  start({});
  EXPECT_FALSE(search->has_network() || search->searching());
}

TEST(Subnets, BroadcastToTheirLastAddress) {
  const Subnet subnet{parse_host("192.168.4.20").value(), parse_host("255.255.252.0").value()};
  EXPECT_EQ(host_text(subnet.broadcast_host()), "192.168.7.255");
  EXPECT_TRUE(subnet.contains(parse_host("192.168.7.1").value()));
  EXPECT_FALSE(subnet.contains(parse_host("192.168.8.1").value()));
}

}  // namespace
}  // namespace switchback
