#include "common/platform/subnets.h"

#include "common/platform/windows/win32.h"
// These need Windows' own header first.
#include <winsock2.h>
#include <ws2tcpip.h>

#include <array>

namespace switchback {

std::vector<Subnet> local_subnets() {
  constexpr unsigned kWanted = IFF_UP | IFF_BROADCAST;
  const UdpSocket socket({kLoopback, 0});
  std::array<INTERFACE_INFO, 256> interfaces{};
  DWORD size = 0;
  WSAIoctl(socket.handle(), SIO_GET_INTERFACE_LIST, nullptr, 0, interfaces.data(),
           sizeof interfaces, &size, nullptr, nullptr);
  std::vector<Subnet> subnets;
  for (const INTERFACE_INFO& each : std::span(interfaces).first(size / sizeof(INTERFACE_INFO))) {
    if ((each.iiFlags & (kWanted | IFF_LOOPBACK)) != kWanted) continue;
    subnets.push_back({ntohl(each.iiAddress.AddressIn.sin_addr.s_addr),
                       ntohl(each.iiNetmask.AddressIn.sin_addr.s_addr)});
  }
  return subnets;
}

void allow_broadcast(SocketHandle socket) {
  const int on = 1;
  setsockopt(socket, SOL_SOCKET, SO_BROADCAST, reinterpret_cast<const char*>(&on), sizeof on);
}

}  // namespace switchback
