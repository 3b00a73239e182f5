// A server on stock ENet that only takes inputs and sends snapshots on loopback, with no encryption
// and no game. With --port, this program is its clients.
#include <arpa/inet.h>
#include <enet/enet.h>
#include <fmt/core.h>

#include <algorithm>
#include <chrono>
#include <memory>
#include <stdexcept>
#include <thread>
#include <vector>

#include "common/platform/log.h"
#include "common/platform/stop_signal.h"
#include "common/program/command_line.h"

namespace switchback {
namespace {

using Clock = std::chrono::steady_clock;
using Host = std::unique_ptr<ENetHost, decltype(&enet_host_destroy)>;

constexpr auto kTick = std::chrono::nanoseconds(1'000'000'000 / 60);
constexpr std::size_t kTicksPerSnapshot = 3;
constexpr std::size_t kPeersPerSocket = 125;
constexpr std::size_t kChannels = 3;
constexpr enet_uint32 kDatagramsPerService = 256;  // ENet's own limit

struct Plan {
  std::size_t peers = 1000;
  std::size_t bytes = 400;  // of each packet that this side sends
  std::uint16_t port = 0;
  double seconds = 600;
};

struct Counts {
  std::size_t connected = 0;
  std::uint64_t packets = 0;
};

ENetAddress loopback(std::uint16_t port) { return {htonl(INADDR_LOOPBACK), port}; }

Host open_host(std::size_t peers) {
  const ENetAddress address = loopback(0);
  Host host(enet_host_create(&address, peers, kChannels, 0, 0), enet_host_destroy);
  if (!host) throw std::runtime_error("cannot open a socket");
  enet_socket_set_option(host->socket, ENET_SOCKOPT_RCVBUF, 4 << 20);
  enet_socket_set_option(host->socket, ENET_SOCKOPT_SNDBUF, 4 << 20);
  return host;
}

void receive(ENetHost& host, Counts& counts) {
  for (bool more = true; more;) {
    const enet_uint32 before = host.totalReceivedPackets;
    enet_host_service(&host, nullptr, 0);
    more = host.totalReceivedPackets - before >= kDatagramsPerService;
    for (ENetEvent event{}; enet_host_check_events(&host, &event) > 0;) {
      if (event.type == ENET_EVENT_TYPE_CONNECT) {
        ++counts.connected;
        enet_peer_throttle_configure(event.peer, 5000, 32, 0);
      } else if (event.type == ENET_EVENT_TYPE_RECEIVE) {
        ++counts.packets;
        enet_packet_destroy(event.packet);
      }
    }
  }
}

// To every `stride`th peer from the `first`.
void send(ENetHost& host, const std::vector<char>& bytes, std::size_t first, std::size_t stride) {
  for (std::size_t i = first; i < host.peerCount; i += stride) {
    if (host.peers[i].state != ENET_PEER_STATE_CONNECTED) continue;
    ENetPacket* packet =
        enet_packet_create(bytes.data(), bytes.size(), ENET_PACKET_FLAG_UNSEQUENCED);
    if (enet_peer_send(&host.peers[i], 0, packet) != 0) enet_packet_destroy(packet);
  }
  enet_host_flush(&host);
}

// Runs until it is stopped, and prints what it received from when all were connected.
void run(const Plan& plan, const std::vector<Host>& hosts, std::size_t stride) {
  const std::vector<char> bytes(plan.bytes);
  Counts counts;
  bool measuring = false;
  auto due = Clock::now();
  auto since = due;
  const auto seconds = [&] { return std::chrono::duration<double>(Clock::now() - since).count(); };
  for (std::size_t tick = 0; !stop_requested() && seconds() < plan.seconds; ++tick) {
    std::this_thread::sleep_until(due += kTick);
    for (const Host& host : hosts) {
      receive(*host, counts);
      send(*host, bytes, tick % stride, stride);
    }
    if (measuring || counts.connected < plan.peers) continue;
    log::info("all are connected");
    measuring = true;
    since = Clock::now();
    counts.packets = 0;
    for (const Host& host : hosts) host->totalReceivedPackets = 0;
  }
  double datagrams = 0;
  for (const Host& host : hosts) datagrams += host->totalReceivedPackets;
  const double peer_seconds = seconds() * static_cast<double>(plan.peers);
  fmt::print("{{\"packets_hz\": {}, \"datagrams_hz\": {}}}\n",
             static_cast<double>(counts.packets) / peer_seconds, datagrams / peer_seconds);
}

void run(const Plan& plan) {
  catch_stop_signals();
  if (enet_initialize() != 0) throw std::runtime_error("ENet could not start");
  std::vector<Host> hosts;
  if (plan.port == 0) {
    hosts.push_back(open_host(plan.peers));
    log::info("listening on 127.0.0.1:{}", hosts.back()->address.port);
    return run(plan, hosts, kTicksPerSnapshot);
  }
  const ENetAddress server = loopback(plan.port);
  for (std::size_t i = 0; i < plan.peers; ++i) {
    if (i % kPeersPerSocket == 0) hosts.push_back(open_host(kPeersPerSocket));
    enet_host_connect(hosts.back().get(), &server, kChannels, 0);
  }
  run(plan, hosts, 1);
}

}  // namespace
}  // namespace switchback

int main(int argc, char** argv) {
  return switchback::run_program("bench-server-bare", [&] {
    switchback::Plan plan;
    switchback::CommandLine line("bench-server-bare", "Moves a server's packets, and no more.");
    line.number("--peers", plan.peers, 1, 4000, "How many clients");
    line.number("--bytes", plan.bytes, 1, 1172, "The size of each packet that this side sends");
    line.number("--port", plan.port, 0, 65535, "Be the clients of the server at this port");
    line.number("--seconds", plan.seconds, 0, 1e6, "Stop by itself after this long");
    if (line.parse(argc, argv)) switchback::run(plan);
    return 0;
  });
}
