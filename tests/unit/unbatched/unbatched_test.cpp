// Transports on loopback, in a program where ENet keeps its own socket functions.
#include <dlfcn.h>
#include <gtest/gtest.h>
#include <sys/socket.h>

#include "common/net/enet/enet_host.h"
#include "tests/unit/net/observed_transport.h"

namespace switchback {
namespace {

constexpr std::size_t kMessages = 10;

// A server that accepts anyone, and can be made to fail.
class OpenHost final : public EnetHost {
 public:
  OpenHost() : EnetHost({kLoopback, 0}, 4, true) {}

  std::span<const TransportEvent> poll(double now) override {
    service(now);
    return events().events();
  }
  void connect_to(const Address& other) {
    const ENetAddress to = to_enet(other);
    enet_host_connect(&host(), &to, kChannelCount, 0);
  }
  // As in a sandbox whose kernel has no socket filters.
  void remove_filter() {
    const int unused = 0;
    setsockopt(host().socket, SOL_SOCKET, SO_DETACH_FILTER, &unused, sizeof unused);
  }
  // The kernel refuses to send to port 0.
  void lose_route_to(PeerId peer) { host().peers[slot_of(peer)].address.port = 0; }

 private:
  FilterResult filter(const Address& from, ByteView datagram) override {
    mark_received(from, datagram);
    return FilterResult::kPassToEnet;
  }
};

class Unbatched : public testing::Test {
 protected:
  void SetUp() override {
    ASSERT_NE(dlsym(RTLD_DEFAULT, "enet_socket_receive"),
              reinterpret_cast<void*>(&enet_socket_receive));
  }

  void join(const UdpClientOptions& options = {}) {
    UdpServer bound = listen_udp({.bind = {kLoopback, 0}});
    server.transport = std::move(bound.transport);
    server_address = bound.address;
    client.transport = connect_udp({.server = bound.address, .link = options.link});
    ASSERT_TRUE(runner.run_until([&] { return !server.peers.empty() && !client.peers.empty(); }));
  }
  Address client_address() const {
    return server->info(server.peers.at(0)).value_or(PeerInfo{}).address;
  }

  OpenHost& open(ObservedTransport& end) {
    auto host = std::make_unique<OpenHost>();
    OpenHost& opened = *host;
    end.transport = std::move(host);
    runner.all.push_back(&end);
    return opened;
  }
  void connect(ObservedTransport& end, const OpenHost& to) {
    open(end).connect_to(to.address());
    const std::size_t before = server.peers.size();
    ASSERT_TRUE(runner.run_until([&] { return server.peers.size() > before; }));
  }

  // Loopback delivers at once, so one poll must find every message, whatever lies between them.
  std::size_t count_after_one_poll(ObservedTransport& from, ObservedTransport& to,
                                   const Address& address, int junk_before_each,
                                   std::size_t junk_size = 0) const {
    for (std::size_t i = 0; i < kMessages; ++i) {
      for (int junk = 0; junk < junk_before_each; ++junk) {
        junk_sender.send(address, Bytes(junk_size));
      }
      from->send(from.peers.at(0), Channel::kState, numbered(i));
      from->flush(steady_seconds());
    }
    to.tick(steady_seconds());
    return to.on(Channel::kState).size();
  }

  ObservedTransport server;
  ObservedTransport client;
  ObservedTransport second_client;
  Address server_address;
  TransportRunner runner{{&server, &client}, true};
  UdpSocket junk_sender{{kLoopback, 0}};
};

TEST_F(Unbatched, EmptyDatagramsDelayNoInput) {
  join();
  EXPECT_EQ(count_after_one_poll(client, server, server_address, 100), kMessages);
}

TEST_F(Unbatched, OverlongDatagramsDelayNoInput) {
  join();
  EXPECT_EQ(count_after_one_poll(client, server, server_address, 10, 5000), kMessages);
}

TEST_F(Unbatched, EmptyDatagramsDelayNoSnapshot) {
  join();
  EXPECT_EQ(count_after_one_poll(server, client, client_address(), 100), kMessages);
}

TEST_F(Unbatched, EmptyDatagramsDelayNoSnapshotOnAnEmulatedLink) {
  join({.link = LinkSpec{}});
  EXPECT_EQ(count_after_one_poll(server, client, client_address(), 100), kMessages);
}

TEST_F(Unbatched, ReadingGoesOnPastAnEmptyDatagramThatTheKernelLetsThrough) {
  OpenHost& host = open(server);
  connect(client, host);
  host.remove_filter();
  EXPECT_EQ(count_after_one_poll(client, server, host.address(), 5), kMessages);
}

TEST_F(Unbatched, APeerThatCannotBeSentToDelaysNoOther) {
  OpenHost& host = open(server);
  connect(client, host);
  connect(second_client, host);
  host.lose_route_to(server.peers.at(0));
  for (const PeerId peer : server.peers) host.send(peer, Channel::kState, numbered(1));
  host.flush(steady_seconds());
  second_client.tick(steady_seconds());
  EXPECT_EQ(second_client.on(Channel::kState).size(), 1U);
}

}  // namespace
}  // namespace switchback
