// A server and its clients in one process and in virtual time. Datagrams cross an emulated link,
// with ENet's header sizes, acknowledgments, retransmission and timeouts.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>

#include "common/net/link_spec.h"
#include "common/net/transport.h"

namespace switchback {

// Its transports share one clock, and may outlive it. The same seed and calls give the same run.
class MemoryNetwork {
 public:
  explicit MemoryNetwork(std::uint64_t seed = 1);

  // One at a time: to restart a server, destroy it and listen again.
  std::unique_ptr<Transport> listen(std::size_t max_peers = 4095);
  // Each client has a new port, and by default a new host in 10.0.0.0/8. Its `link()` is not null:
  // set `link()->cut` for an outage.
  std::unique_ptr<Transport> connect(const LinkSpec& link = {}, std::uint32_t host = 0);

  struct State;

 private:
  std::shared_ptr<State> state_;
};

}  // namespace switchback
