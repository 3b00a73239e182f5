// What has come of asking the router to forward a port.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "common/platform/address.h"

namespace switchback {

inline constexpr std::string_view kPortMappingHeading = "# switchback-server's port mapping\n";

struct PortMappingStatus {
  // Where two protocols give different answers, the later one here tells the user more.
  enum class State : std::uint8_t {
    kAsking,
    kClosed,
    kNoRouter,
    kRefused,
    kNoPublicAddress,
    kPermanentOnly,
    kPortTaken,
    kPrivateAddress,
    kOpen,
  };

  State state = State::kAsking;
  Address address;  // on the router's outer side. Its host is 0 where that is not known

  bool operator==(const PortMappingStatus&) const = default;
};

// Such as "port_taken": its name in a file, and its key in a catalog.
std::string_view name_of(PortMappingStatus::State state);
std::optional<PortMappingStatus::State> port_mapping_state(std::string_view name);

std::string port_mapping_toml(const PortMappingStatus& status);
// In English, for the log.
std::string describe(const PortMappingStatus& status);

}  // namespace switchback
