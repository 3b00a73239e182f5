// Keeps a UDP port open in the router for as long as it lives, on threads of its own.
#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <thread>
#include <vector>

#include "common/net/port_mapping/gateway.h"

namespace switchback {

inline constexpr double kPortMappingTimeout = 20;  // s
inline constexpr double kPortMappingRetry = 60;    // s
inline constexpr double kUnmapTimeout = 1;         // s

struct PortMapperTimes {
  double timeout = kPortMappingTimeout;  // after which a busy router counts as silent
  double retry = kPortMappingRetry;      // after a failure
  double unmap = kUnmapTimeout;
};

class PortMapper {
 public:
  using Gateways = std::vector<std::unique_ptr<Gateway>>;
  // Called on another thread when the status has changed, and never after the destructor.
  using Report = std::function<void(const PortMappingStatus&)>;

  // By NAT-PMP, which fails sooner, or else by UPnP.
  PortMapper(std::uint16_t port, Report report);
  PortMapper(std::uint16_t port, Report report, Gateways gateways, PortMapperTimes times);
  // Waits for the mapping's removal, until `times.unmap` after `stop`.
  ~PortMapper();

  // Begins to remove the mapping, and does not wait.
  void stop();

 private:
  struct Shared;

  void report_changes(const Report& report) const;

  // A call into miniupnpc cannot be interrupted, and a router can draw it out without end. So the
  // thread that makes the calls is detached, and touches nothing but this.
  std::shared_ptr<Shared> shared_;
  std::jthread reporter_;
};

}  // namespace switchback
