// Single datagrams on ENet's sockets.
#pragma once

#include <enet/enet.h>

#include "common/core/bytes.h"
#include "common/platform/address.h"

namespace switchback {

inline ENetAddress to_enet(const Address& address) {
  return {ENET_HOST_TO_NET_32(address.host), address.port};
}
inline Address from_enet(const ENetAddress& address) {
  return {ENET_NET_TO_HOST_32(address.host), address.port};
}

inline Address bound_address(ENetSocket socket) {
  ENetAddress address{};
  enet_socket_get_address(socket, &address);
  return from_enet(address);
}

// A failure counts as a loss.
inline void send_datagram(ENetSocket socket, const Address& to, ByteView datagram) {
  const ENetAddress address = to_enet(to);
  ENetBuffer buffer{};
  buffer.data = const_cast<std::uint8_t*>(datagram.data());  // ENet only reads it
  buffer.dataLength = datagram.size();
  enet_socket_send(socket, &address, &buffer, 1);
}

}  // namespace switchback
