// What stands before ENet, tried against a server of the test's own on loopback.
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <list>

#include "common/net/datagram.h"
#include "common/net/udp/cookie.h"
#include "common/net/udp/enet_filter.h"
#include "common/net/udp/socket.h"
#include "tests/unit/formats/damage.h"
#include "tests/unit/net/observed.h"

namespace switchback {
namespace {

void add_number(Bytes& bytes, std::size_t number, int size) {
  while (size-- > 0) bytes.push_back(static_cast<std::uint8_t>(number >> (8 * size)));
}

// These follow the structs of enet/protocol.h.
Bytes connect_request(std::uint32_t cookie, std::size_t mtu = kMtu) {
  Bytes bytes{0x8f, 0xff, 0, 0, 0x82, 0xff, 0, 1, 0, 0, 0xff, 0xff};
  for (const std::size_t number :
       std::array<std::size_t, 10>{mtu, 65536, 3, 0, 0, 5000, 2, 2, 77, cookie}) {
    add_number(bytes, number, 4);
  }
  return bytes;
}
Bytes reliable_message(std::size_t sequence) {
  Bytes bytes{0x80, 0, 0, 0, 0x86, 1};
  add_number(bytes, sequence, 2);
  append(bytes, Bytes{0, 2, 'h', 'i'});
  return bytes;
}
Bytes fragment(std::size_t count) {
  Bytes bytes{0x80, 0, 0, 0, 0x88, 2, 0, 1, 0, 1, 0, 1};
  for (const std::size_t number : std::array<std::size_t, 4>{count, 0, count, 0})
    add_number(bytes, number, 4);
  bytes.push_back('x');
  return bytes;
}

TEST(Cookie, HoldsForOneAddressOneServerAndUnderAMinute) {
  const CookieJar jar;
  const std::uint32_t cookie = jar.cookie_for({1, 2}, 119);
  EXPECT_TRUE(jar.accepts(cookie, {1, 2}, 119 + 20));
  EXPECT_FALSE(jar.accepts(cookie, {1, 2}, 119 + 40));
  EXPECT_FALSE(jar.accepts(cookie, {1, 3}, 119));
  EXPECT_FALSE(jar.accepts(cookie, {2, 2}, 119));
  EXPECT_FALSE(CookieJar().accepts(cookie, {1, 2}, 119));
}

TEST(Cookie, AKnockHasOneEncoding) {
  Random random(1);
  const Knock knock{.kind = Knock::Kind::kCookie, .nonce = {9, 8}, .cookie = 0xfedcba98};
  EXPECT_EQ(decode_knock(encode_knock(knock)), knock);
  for (int trial = 0; trial < 2000; ++trial) {
    const Bytes bytes = mutated(encode_knock(knock), random);
    const std::optional<Knock> decoded = decode_knock(bytes);
    ASSERT_TRUE(!decoded || encode_knock(*decoded) == bytes);
  }
}

TEST(EnetFilter, PassesOnlyWhatOurProgramsSend) {
  EXPECT_EQ(connect_cookie(connect_request(5)), 5);
  EXPECT_FALSE(connect_cookie(connect_request(5, 576)));
  EXPECT_TRUE(is_fit_from_client(reliable_message(3), {0, 65535, 0}));
  EXPECT_TRUE(is_fit_from_client(reliable_message(3), {0, 9, 0})) << "a repeat needs its answer";
  EXPECT_FALSE(is_fit_from_client(reliable_message(20'000), {}));
  EXPECT_FALSE(is_fit_from_client(fragment(2), {}));
  EXPECT_TRUE(is_fit_from_server(fragment(2)));
  EXPECT_FALSE(is_fit_from_server(fragment(1'000'000)));
  for (Bytes cut = fragment(2); !cut.empty();) {
    cut.pop_back();
    EXPECT_FALSE(is_fit_from_server(cut));
  }
}

class RawSocket {
 public:
  RawSocket() : socket_(enet_socket_create(ENET_SOCKET_TYPE_DATAGRAM)) {
    const ENetAddress local = to_enet({kLoopback, 0});
    enet_socket_bind(socket_, &local);
    enet_socket_set_option(socket_, ENET_SOCKOPT_NONBLOCK, 1);
  }
  RawSocket(const RawSocket&) = delete;
  RawSocket& operator=(const RawSocket&) = delete;
  ~RawSocket() { enet_socket_destroy(socket_); }

  void send(const Address& to, ByteView datagram) const { send_datagram(socket_, to, datagram); }
  // Empty if nothing has come.
  Bytes receive() const {
    Bytes bytes(kMtu);
    ENetBuffer buffer{bytes.data(), bytes.size()};
    ENetAddress from{};
    bytes.resize(
        static_cast<std::size_t>(std::max(enet_socket_receive(socket_, &from, &buffer, 1), 0)));
    return bytes;
  }

 private:
  ENetSocket socket_;
};

class GuardedServer : public testing::Test {
 protected:
  Bytes ask(const RawSocket& socket, ByteView request) {
    socket.send(bound.address, request);
    Bytes reply;
    bench.run_until([&] { return !reply.empty() || !(reply = socket.receive()).empty(); });
    return reply;
  }
  bool client_joins() {
    client.transport = connect_udp({.server = bound.address});
    return bench.run_until([&] { return server.peers.size() == 1; }, kPeerTimeout - 1);
  }

  UdpServer bound = listen_udp(
      {.bind = {kLoopback, 0}, .max_peers = 2, .answer_query = [](const Address&, ByteView) {
         return Bytes{42};
       }});
  Observed server{std::move(bound.transport)};
  Observed client;
  Bench bench{{&server, &client}, true};
};

TEST_F(GuardedServer, AConnectWithAnothersCookieGetsNoSlotAndNoReply) {
  const RawSocket honest;
  const RawSocket other;
  const Knock reply = decode_knock(ask(honest, encode_knock({}))).value_or(Knock{});
  ASSERT_EQ(reply.kind, Knock::Kind::kCookie);
  other.send(bound.address, connect_request(reply.cookie));
  EXPECT_EQ(ask(honest, connect_request(reply.cookie)).at(4), 0x83) << "ENet verifies the connect";
  EXPECT_EQ(server->traffic().rejected, 1);
  EXPECT_TRUE(other.receive().empty());
}

TEST_F(GuardedServer, HalfOpenConnectionsGiveWayToARealClient) {
  const std::list<RawSocket> sockets(6);
  for (const RawSocket& socket : sockets) {
    const Knock reply = decode_knock(ask(socket, encode_knock({}))).value_or(Knock{});
    EXPECT_FALSE(ask(socket, connect_request(reply.cookie)).empty());
  }
  EXPECT_TRUE(client_joins());
}

TEST_F(GuardedServer, JunkIsCountedAndDisturbsNobody) {
  ASSERT_TRUE(client_joins());
  const RawSocket socket;
  Random random(2);
  const std::vector<Bytes> seeds{connect_request(1), reliable_message(1), fragment(9), Bytes(2000)};
  for (std::size_t i = 0; i < 2000; ++i) {
    socket.send(bound.address, mutated(seeds[i % seeds.size()], random));
    if (i % 20 == 0) server.tick(steady_seconds());
  }
  client->send(client.peers.at(0), Channel::kMessages, numbered(1));
  ASSERT_TRUE(bench.run_until([&] { return !server.on(Channel::kMessages).empty(); }));
  EXPECT_THAT(server.on(Channel::kMessages), testing::ElementsAre(numbered(1)));
  EXPECT_GT(server->traffic().rejected, 1900);
}

TEST_F(GuardedServer, EmptyAndOverlongDatagramsDoNotEndAPoll) {
  const RawSocket socket;
  for (int i = 0; i < 100; ++i) socket.send(bound.address, Bytes(i % 20 == 0 ? 5000 : 0));
  for (int i = 0; i < 40; ++i) socket.send(bound.address, Bytes(9, 0xff));
  server->poll(steady_seconds());
  EXPECT_EQ(server->traffic().rejected, 5) << "the kernel drops the empty ones";
  for (int i = 0; i < 40; ++i) ASSERT_EQ(socket.receive(), Bytes{42}) << i;
}

TEST_F(GuardedServer, AnotherVersionAndAStatusQueryAreAnswered) {
  const RawSocket socket;
  EXPECT_EQ(decode_knock(ask(socket, encode_knock({.version = 200}))).value_or(Knock{}).kind,
            Knock::Kind::kWrongVersion);
  EXPECT_EQ(ask(socket, Bytes(9, 0xff)), Bytes{42});
}

TEST_F(GuardedServer, ATakenPortIsAnErrorThatNamesIt) {
  EXPECT_THAT(
      [&] { listen_udp({.bind = bound.address}); },
      testing::ThrowsMessage<std::runtime_error>(testing::HasSubstr(to_string(bound.address))));
}

}  // namespace
}  // namespace switchback
