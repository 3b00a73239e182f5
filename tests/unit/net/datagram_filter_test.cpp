// The cookies and the filter that come before ENet, tried against a server of the test's own on
// loopback.
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <list>

#include "common/net/datagram.h"
#include "common/net/encryption/address_cookies.h"
#include "common/net/enet/cookie_exchange.h"
#include "common/net/enet/datagram_filter.h"
#include "common/net/enet/state_datagram.h"
#include "common/platform/socket.h"
#include "tests/unit/formats/damage.h"
#include "tests/unit/net/observed_transport.h"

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
  const AddressCookies cookies;
  const std::uint32_t cookie = cookies.cookie_for({1, 2}, 119);
  EXPECT_TRUE(cookies.accepts(cookie, {1, 2}, 119 + 20));
  EXPECT_FALSE(cookies.accepts(cookie, {1, 2}, 119 + 40));
  EXPECT_FALSE(cookies.accepts(cookie, {1, 3}, 119));
  EXPECT_FALSE(cookies.accepts(cookie, {2, 2}, 119));
  EXPECT_FALSE(AddressCookies().accepts(cookie, {1, 2}, 119));
}

TEST(Cookie, ARequestHasOneEncoding) {
  Random random(1);
  const CookieRequest message{
      .kind = CookieRequest::Kind::kCookie, .nonce = {9, 8}, .cookie = 0xfedcba98};
  EXPECT_EQ(decode_cookie_message(encode_cookie_message(message)), message);
  for (int trial = 0; trial < 2000; ++trial) {
    const Bytes bytes = mutated(encode_cookie_message(message), random);
    const std::optional<CookieRequest> decoded = decode_cookie_message(bytes);
    ASSERT_TRUE(!decoded || encode_cookie_message(*decoded) == bytes);
  }
}

TEST(DatagramFilter, PassesOnlyWhatOurProgramsSend) {
  EXPECT_EQ(connect_cookie(connect_request(5)), 5);
  EXPECT_FALSE(connect_cookie(connect_request(5, 576)));
  EXPECT_TRUE(is_valid_from_client(reliable_message(3), {0, 65535, 0}));
  EXPECT_TRUE(is_valid_from_client(reliable_message(3), {0, 9, 0})) << "a repeat needs its answer";
  EXPECT_FALSE(is_valid_from_client(reliable_message(20'000), {}));
  EXPECT_FALSE(is_valid_from_client(fragment(2), {}));
  EXPECT_TRUE(is_valid_from_server(fragment(2)));
  EXPECT_FALSE(is_valid_from_server(fragment(1'000'000)));
  for (Bytes cut = fragment(2); !cut.empty();) {
    cut.pop_back();
    EXPECT_FALSE(is_valid_from_server(cut));
  }
}

TEST(DatagramFilter, NeverPassesToEnetWhatReadsAsALoneStateMessage) {
  const Bytes lone{0x61, 0x05, 1, 2, 'h', 'i'};
  const StateDatagram read = read_state_datagram(lone).value_or(StateDatagram{});
  EXPECT_EQ(read.slot, 0x105);
  EXPECT_EQ(read.session, 2);
  EXPECT_EQ(read.number, 0x102);
  EXPECT_THAT(read.message, testing::ElementsAre('h', 'i'));
  EXPECT_FALSE(read_state_datagram(reliable_message(1)));
  EXPECT_FALSE(read_state_datagram(ByteView(lone).first(3)));
  EXPECT_FALSE(read_state_datagram(encode_cookie_message({})));
  Random random(1);
  for (int trial = 0; trial < 2000; ++trial) {
    const Bytes bytes = mutated(lone, random);
    ASSERT_TRUE(!read_state_datagram(bytes) || !is_valid_from_server(bytes));
  }
}

struct RawSocket : UdpSocket {
  RawSocket() : UdpSocket({kLoopback, 0}) {}
  // Empty if nothing has come.
  Bytes receive() const { return UdpSocket::receive().value_or(Datagram{}).bytes; }
};

class FilteredServer : public testing::Test {
 protected:
  Bytes ask(const RawSocket& socket, ByteView request) {
    socket.send(bound.address, request);
    Bytes reply;
    runner.run_until([&] { return !reply.empty() || !(reply = socket.receive()).empty(); });
    return reply;
  }
  bool client_joins() {
    client.transport = connect_udp({.server = bound.address});
    return runner.run_until([&] { return server.peers.size() == 1; }, kPeerTimeout - 1);
  }

  UdpServer bound = listen_udp(
      {.bind = {kLoopback, 0}, .max_peers = 2, .answer_query = [](const Address&, ByteView) {
         return Bytes{42};
       }});
  ObservedTransport server{std::move(bound.transport)};
  ObservedTransport client;
  TransportRunner runner{{&server, &client}, true};
};

TEST_F(FilteredServer, AConnectWithAnothersCookieGetsNoSlotAndNoReply) {
  const RawSocket honest;
  const RawSocket other;
  const CookieRequest reply =
      decode_cookie_message(ask(honest, encode_cookie_message({}))).value_or(CookieRequest{});
  ASSERT_EQ(reply.kind, CookieRequest::Kind::kCookie);
  other.send(bound.address, connect_request(reply.cookie));
  EXPECT_EQ(ask(honest, connect_request(reply.cookie)).at(4), 0x83) << "ENet verifies the connect";
  EXPECT_EQ(server->traffic().rejected, 1);
  EXPECT_TRUE(other.receive().empty());
}

TEST_F(FilteredServer, HalfOpenConnectionsGiveWayToARealClient) {
  const std::list<RawSocket> sockets(6);
  for (const RawSocket& socket : sockets) {
    const CookieRequest reply =
        decode_cookie_message(ask(socket, encode_cookie_message({}))).value_or(CookieRequest{});
    EXPECT_FALSE(ask(socket, connect_request(reply.cookie)).empty());
  }
  EXPECT_TRUE(client_joins());
}

TEST_F(FilteredServer, JunkIsCountedAndDisturbsNobody) {
  ASSERT_TRUE(client_joins());
  const RawSocket socket;
  Random random(2);
  const std::vector<Bytes> seeds{connect_request(1), reliable_message(1), fragment(9), Bytes(2000)};
  for (std::size_t i = 0; i < 2000; ++i) {
    socket.send(bound.address, mutated(seeds[i % seeds.size()], random));
    if (i % 20 == 0) server.tick(steady_seconds());
  }
  client->send(client.peers.at(0), Channel::kMessages, numbered(1));
  ASSERT_TRUE(runner.run_until([&] { return !server.on(Channel::kMessages).empty(); }));
  EXPECT_THAT(server.on(Channel::kMessages), testing::ElementsAre(numbered(1)));
  EXPECT_GT(server->traffic().rejected, 1900);
}

// A message that is alone in its datagram does not pass through ENet, and the others do.
TEST_F(FilteredServer, StateArrivesOnceAndInOrderPastTheWrapOfItsNumbersWhetherAloneOrNot) {
  ASSERT_TRUE(client_joins());
  Random random(3);
  constexpr std::size_t kCount = 70'000;
  for (std::size_t i = 0; i < kCount; ++i) {
    client->send(client.peers.at(0), Channel::kState, numbered(i));
    if (random.chance(0.3)) client->flush(runner.now);
    if (i % 200 == 0) server.tick(runner.now);
  }
  EXPECT_TRUE(runner.run_until([&] { return server.on(Channel::kState).size() == kCount; }));
  const std::vector<Bytes> arrived = server.on(Channel::kState);
  for (std::size_t i = 0; i < arrived.size(); ++i) ASSERT_EQ(arrived[i], numbered(i));
}

TEST_F(FilteredServer, APingSharesTheDatagramOfAStateMessage) {
  ASSERT_TRUE(client_joins());
  runner.run(0.1);
  server->poll(runner.now + kPingInterval);
  const Traffic before = server->traffic();
  server->send(server.peers.at(0), Channel::kState, numbered(0, 100));
  server->flush(runner.now + kPingInterval);
  EXPECT_EQ(server->traffic().datagrams_sent - before.datagrams_sent, 1);
  constexpr std::size_t kPingAndSentTime = 4 + 2;
  constexpr std::size_t kRestOfCommand = 6;
  EXPECT_EQ(server->traffic().bytes_sent - before.bytes_sent,
            100 + kStateOverhead + kRestOfCommand + kPingAndSentTime);
}

#ifdef SWITCHBACK_LINUX_TUNING
TEST_F(FilteredServer, EmptyAndOverlongDatagramsDoNotEndAPoll) {
  const RawSocket socket;
  for (int i = 0; i < 100; ++i) socket.send(bound.address, Bytes(i % 20 == 0 ? 5000 : 0));
  for (int i = 0; i < 40; ++i) socket.send(bound.address, Bytes(9, 0xff));
  server->poll(steady_seconds());
  EXPECT_EQ(server->traffic().rejected, 5) << "the kernel drops the empty ones";
  for (int i = 0; i < 40; ++i) ASSERT_EQ(socket.receive(), Bytes{42}) << i;
}
#endif

TEST_F(FilteredServer, AnotherVersionAndAStatusQueryAreAnswered) {
  const RawSocket socket;
  EXPECT_EQ(decode_cookie_message(ask(socket, encode_cookie_message({.version = 200})))
                .value_or(CookieRequest{})
                .kind,
            CookieRequest::Kind::kWrongVersion);
  EXPECT_EQ(ask(socket, Bytes(9, 0xff)), Bytes{42});
}

TEST_F(FilteredServer, ATakenPortIsAnErrorThatNamesIt) {
  EXPECT_THAT(
      [&] { listen_udp({.bind = bound.address}); },
      testing::ThrowsMessage<std::runtime_error>(testing::HasSubstr(to_string(bound.address))));
}

}  // namespace
}  // namespace switchback
