// The router, as one protocol reaches it, for one UDP port of this machine.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <stop_token>

#include "common/net/port_mapping/status.h"

namespace switchback {

// A mapping that a crash leaves behind ends by itself within this time.
inline constexpr int kPortLease = 600;  // s

// Both calls block, for as long as a slow router makes them.
class Gateway {
 public:
  struct Lease {
    PortMappingStatus::State state = PortMappingStatus::State::kNoRouter;
    Address address;
    double seconds = kPortLease;
  };

  virtual ~Gateway() = default;

  // Makes the mapping, or renews it. It makes none once it sees `stop`.
  virtual Lease map(const std::stop_token& stop) = 0;
  // Returns whether the router has removed a mapping. It sends nothing unless `map` may have made
  // one.
  virtual bool unmap() = 0;
};

// Neither touches the network before `map`.
std::unique_ptr<Gateway> make_nat_pmp_gateway(std::uint16_t port);
std::unique_ptr<Gateway> make_upnp_gateway(std::uint16_t port);

// Why the internet cannot reach a router whose own address this is. Nothing if it can.
inline std::optional<PortMappingStatus::State> why_unreachable(std::uint32_t host) {
  const Address address{host, 0};
  // 192.0.0/24 is what a router has whose provider carries IPv4 inside IPv6 (DS-Lite).
  if (address.is_private() || host >> 8 == 0xc00000)
    return PortMappingStatus::State::kPrivateAddress;
  // "This network", loopback, link-local, and multicast and beyond.
  if (host >> 24 == 0 || address.is_loopback() || host >> 16 == 0xa9fe || host >> 24 >= 224)
    return PortMappingStatus::State::kNoPublicAddress;
  return std::nullopt;
}

}  // namespace switchback
