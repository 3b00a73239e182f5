#include "common/platform/subnets.h"

#include <ifaddrs.h>
#include <net/if.h>
#include <netinet/in.h>
#include <sys/socket.h>

namespace switchback {

std::vector<Subnet> local_subnets() {
  constexpr unsigned kWanted = IFF_UP | IFF_RUNNING | IFF_BROADCAST;
  const auto host_of = [](const sockaddr* address) {
    return ntohl(reinterpret_cast<const sockaddr_in*>(address)->sin_addr.s_addr);
  };
  ifaddrs* first = nullptr;
  if (getifaddrs(&first) != 0) return {};
  std::vector<Subnet> subnets;
  for (const ifaddrs* each = first; each != nullptr; each = each->ifa_next) {
    if (each->ifa_addr == nullptr || each->ifa_addr->sa_family != AF_INET) continue;
    if ((each->ifa_flags & kWanted) == kWanted)
      subnets.push_back({host_of(each->ifa_addr), host_of(each->ifa_netmask)});
  }
  freeifaddrs(first);
  return subnets;
}

void allow_broadcast(SocketHandle socket) {
  const int on = 1;
  setsockopt(static_cast<int>(socket), SOL_SOCKET, SO_BROADCAST, &on, sizeof on);
}

}  // namespace switchback
