// What every transport promises, checked on each of them.
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <set>
#include <stdexcept>

#include "common/net/memory_network.h"
#include "common/net/secure_transport.h"
#include "common/net/udp_transport.h"
#include "tests/unit/net/observed_transport.h"

namespace switchback {
namespace {

using testing::ElementsAre;
using testing::IsEmpty;

struct TransportKind {
  const char* name;
  bool udp;
  bool secure;
};
void PrintTo(const TransportKind& kind, std::ostream* out) {
  *out << kind.name;
}  // NOLINT: GoogleTest's name

class AnyTransport : public testing::TestWithParam<TransportKind> {
 protected:
  void listen(std::size_t max_peers = 8) {
    if (GetParam().udp) {
      UdpServer bound = listen_udp({.bind = {kLoopback, 0}, .max_peers = max_peers});
      server.transport = std::move(bound.transport);
      address = bound.address;
    } else {
      server.transport = network.listen(max_peers);
    }
    if (GetParam().secure) server.transport = secure_server(std::move(server.transport));
  }

  void connect(ObservedTransport& who, const std::optional<LinkSpec>& link = {}) {
    who.transport = GetParam().udp ? connect_udp({.server = address, .link = link})
                                   : network.connect(link.value_or(LinkSpec{}));
    if (GetParam().secure) who.transport = secure_client(std::move(who.transport));
  }

  void join(const std::optional<LinkSpec>& link = {}, std::size_t max_peers = 8) {
    listen(max_peers);
    connect(client, link);
    ASSERT_TRUE(runner.run_until([&] { return !server.peers.empty() && !client.peers.empty(); }));
  }

  MemoryNetwork network;
  Address address;
  ObservedTransport server;
  ObservedTransport client;
  ObservedTransport other;
  TransportRunner runner{{&server, &client, &other}, GetParam().udp};
};

TEST_P(AnyTransport, ReliableMessagesArriveWholeAndInOrderOnABadLink) {
  ASSERT_NO_FATAL_FAILURE(join(parse_link_spec("rtt=20,jitter=8,loss=10,duplicate=10")));
  std::vector<Bytes> content;
  std::vector<Bytes> replies;
  for (std::size_t i = 0; i < 30; ++i) {
    content.push_back(numbered(i, i == 7 ? kMaxReliableSize : 1 + 150 * i));
    replies.push_back(numbered(i, i == 7 ? client->max_unreliable_size() : 5));
    server->send(server.peers[0], Channel::kContent, content.back());
    client->send(client.peers[0], Channel::kMessages, replies.back());
  }
  EXPECT_GT(server->info(server.peers[0]).value_or(PeerInfo{}).backlog, kMaxReliableSize);
  ASSERT_TRUE(runner.run_until([&] {
    return server.on(Channel::kMessages).size() == 30 &&
           client.on(Channel::kContent).size() == 30 &&
           server->info(server.peers[0]).value_or(PeerInfo{}).backlog == 0;
  }));
  EXPECT_TRUE(client.on(Channel::kContent) == content);
  EXPECT_TRUE(server.on(Channel::kMessages) == replies);
}

TEST_P(AnyTransport, StateIsLostWithTheLinkAndNeverRepeated) {
  ASSERT_NO_FATAL_FAILURE(join(LinkSpec{}));
  *client->link() = parse_link_spec("loss=30,duplicate=50");
  std::size_t sent = 0;
  runner.run_until([&] {
    if (sent == 300) return true;
    server->send(server.peers[0], Channel::kState, numbered(sent++, server->max_unreliable_size()));
    return false;
  });
  runner.run(0.1);
  const std::vector<Bytes>& got = client.on(Channel::kState);
  EXPECT_EQ(std::set<Bytes>(got.begin(), got.end()).size(), got.size());
  // Five standard deviations of the binomial. Had the longest message become reliable, all would
  // come.
  EXPECT_NEAR(static_cast<double>(got.size()), 210, 40);
}

TEST_P(AnyTransport, CountsEveryHeader) {
  ASSERT_NO_FATAL_FAILURE(join());
  const Traffic before = server->traffic();
  server->send(server.peers[0], Channel::kState, numbered(0, 100));
  server->flush(runner.now);
  EXPECT_EQ(server->traffic().datagrams_sent - before.datagrams_sent, 1);
  EXPECT_EQ(server->traffic().bytes_sent - before.bytes_sent, 100 + server->overhead());
  EXPECT_EQ(server->overhead(), 20 + 8 + 4 + (GetParam().secure ? 18 : 0));
}

TEST_P(AnyTransport, MessagesThatAreTooLongAreRefused) {
  ASSERT_NO_FATAL_FAILURE(join());
  const Bytes over(server->max_unreliable_size() + 1);
  EXPECT_THROW(server->send(server.peers[0], Channel::kState, over), std::length_error);
  EXPECT_THROW(client->send(client.peers[0], Channel::kMessages, over), std::length_error);
  EXPECT_THROW(server->send(server.peers[0], Channel::kContent, Bytes(2 * kMaxReliableSize)),
               std::length_error);
}

TEST_P(AnyTransport, DisconnectDeliversQueuedMessagesAndThenTheReason) {
  ASSERT_NO_FATAL_FAILURE(join(parse_link_spec("rtt=20,loss=10")));
  for (std::size_t i = 0; i < 20; ++i) {
    server->send(server.peers[0], Channel::kMessages, numbered(i, 1000));
  }
  server->disconnect(server.peers[0], DisconnectReason::kOverLimit);
  EXPECT_FALSE(server->info(server.peers[0]));
  EXPECT_TRUE(server->closing());
  ASSERT_TRUE(runner.run_until([&] { return !client.ends.empty(); }));
  EXPECT_EQ(client.on(Channel::kMessages).size(), 20);
  EXPECT_THAT(client.ends, ElementsAre(DisconnectReason::kOverLimit));
  EXPECT_THAT(server.ends, IsEmpty());
}

TEST_P(AnyTransport, AStaleIdDoesNotReachWhoeverTakesTheSlot) {
  ASSERT_NO_FATAL_FAILURE(join({}, 1));
  client.transport.reset();
  ASSERT_TRUE(runner.run_until([&] { return !server.ends.empty(); }));
  EXPECT_THAT(server.ends, ElementsAre(DisconnectReason::kClosed));
  connect(other);
  ASSERT_TRUE(runner.run_until([&] { return server.peers.size() == 2; }));
  server->send(server.peers[0], Channel::kMessages, numbered(1));
  server->disconnect(server.peers[0]);
  server->send(server.peers[1], Channel::kMessages, numbered(2));
  ASSERT_TRUE(runner.run_until([&] { return !other.on(Channel::kMessages).empty(); }));
  EXPECT_THAT(other.on(Channel::kMessages), ElementsAre(numbered(2)));
}

TEST_P(AnyTransport, AFullServerSaysSo) {
  ASSERT_NO_FATAL_FAILURE(join({}, 1));
  connect(other);
  ASSERT_TRUE(runner.run_until([&] { return !other.ends.empty(); }));
  EXPECT_THAT(other.ends, ElementsAre(DisconnectReason::kServerFull));
  EXPECT_THAT(other.peers, IsEmpty());
}

TEST_P(AnyTransport, SilenceEndsAConnectionAfterTheTimeoutAndNoSooner) {
  ASSERT_NO_FATAL_FAILURE(join());
  server.tick(runner.now);
  server.tick(runner.now + kPeerTimeout - 1);
  EXPECT_THAT(server.ends, IsEmpty());
  server.tick(runner.now + 2 * kPeerTimeout);
  EXPECT_THAT(server.ends, ElementsAre(DisconnectReason::kTimedOut));
}

TEST_P(AnyTransport, AServerThatNeverAnswersIsGivenUpOn) {
  listen();
  connect(client);
  client.tick(100);
  client.tick(101 + kPeerTimeout);
  EXPECT_THAT(client.ends, ElementsAre(DisconnectReason::kNoAnswer));
}

TEST_P(AnyTransport, APeerThatAcknowledgesNothingIsDroppedAtTheBacklogLimit) {
  ASSERT_NO_FATAL_FAILURE(join());
  const Bytes chunk(kMaxReliableSize);
  for (int i = 0; i < 20; ++i) server->send(server.peers[0], Channel::kContent, chunk);
  server.tick(runner.now);
  EXPECT_THAT(server.ends, ElementsAre(DisconnectReason::kOverLimit));
}

INSTANTIATE_TEST_SUITE_P(, AnyTransport,
                         testing::Values(TransportKind{"Memory", false, false},
                                         TransportKind{"Udp", true, false},
                                         TransportKind{"SecureMemory", false, true},
                                         TransportKind{"SecureUdp", true, true}),
                         testing::PrintToStringParamName());

}  // namespace
}  // namespace switchback
