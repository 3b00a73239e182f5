#include "common/net/port_mapping/status.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>

namespace switchback {
namespace {

struct StateText {
  std::string_view name;
  std::string_view english;  // {0} is the host, and {1} the port
};

constexpr auto kStateTexts = std::to_array<StateText>({
    {"asking", "asking the router to open UDP port {1}"},
    {"closed", "the router has closed UDP port {1}"},
    {"no_router",
     "no router answered by UPnP or NAT-PMP; turn one of them on in the router, or forward UDP "
     "port {1} by hand"},
    {"refused",
     "the router refused to open UDP port {1}; allow that in the router, or forward it by hand"},
    {"no_public_address",
     "the router has no public address: it is offline, or behind another router or the provider's "
     "NAT"},
    {"permanent_only",
     "the router would open UDP port {1} only for good, so it was left closed; forward it by hand"},
    {"port_taken", "the router already forwards UDP port {1} elsewhere; choose another port"},
    {"private_address",
     "the router's own address, {0}, is private: it is behind another router or the provider's "
     "NAT, where the internet cannot reach it"},
    {"open", "the router has opened the port; players on the internet join at {0}:{1}"},
});
static_assert(kStateTexts.size() == static_cast<std::size_t>(PortMappingStatus::State::kOpen) + 1);

}  // namespace

std::string_view name_of(PortMappingStatus::State state) {
  return kStateTexts[static_cast<std::size_t>(state)].name;
}

std::optional<PortMappingStatus::State> port_mapping_state(std::string_view name) {
  const auto found = std::ranges::find(kStateTexts, name, &StateText::name);
  if (found == kStateTexts.end()) return std::nullopt;
  return static_cast<PortMappingStatus::State>(found - kStateTexts.begin());
}

std::string port_mapping_toml(const PortMappingStatus& status) {
  return fmt::format("{}state = \"{}\"\naddress = \"{}\"\n", kPortMappingHeading,
                     name_of(status.state), to_string(status.address));
}

std::string describe(const PortMappingStatus& status) {
  return fmt::format(fmt::runtime(kStateTexts[static_cast<std::size_t>(status.state)].english),
                     host_text(status.address.host), status.address.port);
}

}  // namespace switchback
