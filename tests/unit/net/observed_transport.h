// A transport together with all that it has reported.
#pragma once

#include <algorithm>
#include <array>
#include <chrono>
#include <functional>
#include <memory>
#include <thread>
#include <vector>

#include "common/net/transport.h"
#include "common/net/udp_transport.h"

namespace switchback {

struct ObservedTransport {
  std::unique_ptr<Transport> transport;
  std::vector<PeerId> peers;  // in order of connecting
  std::vector<DisconnectReason> ends;
  std::array<std::vector<Bytes>, kChannelCount> messages;

  Transport* operator->() const { return transport.get(); }
  const std::vector<Bytes>& on(Channel channel) const {
    return messages[static_cast<std::size_t>(channel)];
  }

  void tick(double now) {
    if (!transport) return;
    for (const TransportEvent& event : transport->poll(now)) {
      if (event.type == TransportEvent::Type::kConnected) peers.push_back(event.peer);
      if (event.type == TransportEvent::Type::kDisconnected) ends.push_back(event.reason);
      if (event.type == TransportEvent::Type::kMessage) {
        messages[static_cast<std::size_t>(event.channel)].emplace_back(event.message.begin(),
                                                                       event.message.end());
      }
    }
    transport->flush(now);
  }
};

// Ticks transports at 100 Hz of virtual time, or as fast as is polite in real time.
struct TransportRunner {
  std::vector<ObservedTransport*> all;
  bool real_time = false;
  double now = 0;

  bool run_until(const std::function<bool()>& done, double seconds = 60) {
    if (real_time) now = steady_seconds();
    for (const double end = now + seconds; now < end && !done();) {
      if (real_time) std::this_thread::sleep_for(std::chrono::milliseconds(1));
      now = real_time ? steady_seconds() : now + 0.01;
      for (ObservedTransport* one : all) one->tick(now);
    }
    return done();
  }
  void run(double seconds) {
    run_until([] { return false; }, seconds);
  }
};

// `size` bytes that differ with `number`.
inline Bytes numbered(std::size_t number, std::size_t size = 8) {
  Bytes bytes(size);
  for (std::size_t i = 0; i < size; ++i) {
    bytes[i] = static_cast<std::uint8_t>((number >> (8 * (i % 4))) + i / 4);
  }
  return bytes;
}

}  // namespace switchback
