// An emulated link beneath a client's ENet. ENet has no hook for datagrams that it sends, so it
// talks to this relay on loopback, and the relay to the server.
#pragma once

#include <cstdint>
#include <optional>

#include "common/net/link_emulator.h"
#include "common/platform/socket.h"

namespace switchback {

class LinkRelay {
 public:
  LinkRelay(const Address& client, const Address& server, LinkSpec spec, std::uint64_t seed);
  // Passes on at once what is still on its way to the server, such as a disconnect.
  ~LinkRelay();

  // Where the client sends.
  Address address() const { return {kLoopback, socket_.address().port}; }
  LinkSpec& spec() { return spec_; }
  // Takes in what has come from either side, and passes on what is due.
  void forward(double now);

 private:
  void receive_all(double now, double since);

  Address client_;
  Address server_;
  LinkSpec spec_;
  UdpSocket socket_;
  DelayLine<Bytes> up_;
  DelayLine<Bytes> down_;
  std::optional<double> forwarded_at_;
  double interval_ = 0;  // between the owner's ticks
};

}  // namespace switchback
