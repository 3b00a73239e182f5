// The emulated link on real sockets. Loopback delivers at once, so its delays run in virtual time.
#include <gtest/gtest.h>

#include "tests/unit/net/observed_transport.h"

namespace switchback {
namespace {

TEST(LiveLink, APerfectOneOnUdpTakesADelayAndALossWhileConnected) {
  UdpServer listening = listen_udp({.bind = {kLoopback, 0}});
  ObservedTransport server{std::move(listening.transport)};
  ObservedTransport client{connect_udp({.server = listening.address, .link = LinkSpec{}})};
  TransportRunner runner{{&server, &client}};
  ASSERT_TRUE(runner.run_until([&] { return !server.peers.empty() && !client.peers.empty(); }));
  const auto seconds_one_way = [&] {
    const double start = runner.now;
    const std::size_t before = server.on(Channel::kState).size();
    client->send(client.peers[0], Channel::kState, numbered(before));
    runner.run_until([&] { return server.on(Channel::kState).size() > before; }, 2);
    return runner.now - start;
  };
  // The bench ticks each 10 ms: one to send, and one to receive.
  EXPECT_NEAR(seconds_one_way(), 0.02, 0.011);
  client->link()->rtt_ms = 400;
  EXPECT_NEAR(seconds_one_way(), 0.22, 0.011);
  client->link()->loss_percent = 100;
  EXPECT_GE(seconds_one_way(), 1.99);
  *client->link() = {};
  EXPECT_NEAR(seconds_one_way(), 0.02, 0.011);
}

}  // namespace
}  // namespace switchback
