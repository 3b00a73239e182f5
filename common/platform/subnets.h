// The IPv4 networks that this machine is on.
#pragma once

#include <cstdint>
#include <vector>

#include "common/platform/socket.h"

namespace switchback {

struct Subnet {
  std::uint32_t host = 0;  // this machine's, in its byte order
  std::uint32_t mask = 0;

  std::uint32_t broadcast_host() const { return host | ~mask; }
  bool contains(std::uint32_t other) const { return (other & mask) == (host & mask); }
};

// Of the interfaces that are connected and can broadcast, which loopback cannot.
std::vector<Subnet> local_subnets();

void allow_broadcast(SocketHandle socket);

}  // namespace switchback
