// Joins a server, drives straight ahead for 10 m, and leaves.
#include <chrono>
#include <iostream>
#include <optional>
#include <thread>

#include "client/replica/replica.h"
#include "common/net/secure_transport.h"
#include "common/net/udp_transport.h"

using namespace switchback;

int main(int argc, char** argv) try {
  if (argc != 2) {
    std::cerr << "usage: my-game HOST:PORT\n";
    return 2;
  }
  const auto transport = secure_client(connect_udp({.server = resolve_address(argv[1])}));
  Replica replica(*transport, {.name = "Embedded"});

  std::optional<Vec3> start;
  bool arrived = false;
  // One pass is a frame of your game.
  while (replica.phase() != Phase::kEnded || transport->closing()) {
    std::this_thread::sleep_for(std::chrono::milliseconds(10));
    while (replica.advance(steady_seconds(), {.throttle = 1})) {
      // A tick has passed. Its sounds and sparks are in replica.events().
    }
    const ShownVehicle* own = replica.find(replica.own_vehicle());
    if (own == nullptr || arrived) continue;

    const Vec3 position = own->pose(replica.fraction()).position;  // where to draw it
    if (!start) start = position;
    arrived = length(position - *start) >= 10;
    if (arrived) {
      std::cout << "drove 10 m by tick " << replica.tick() << '\n';
      replica.leave();
    }
  }
  if (!arrived) std::cerr << replica.end_reason() << '\n';
  return arrived ? 0 : 1;
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
