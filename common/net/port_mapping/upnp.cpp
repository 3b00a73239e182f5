// UPnP's Internet Gateway Device, through miniupnpc.
#include <miniupnpc/miniupnpc.h>
#include <miniupnpc/upnpcommands.h>

#include <array>
#include <string>
#include <utility>

#include "common/net/port_mapping/gateway.h"

namespace switchback {
namespace {

// For each of the four kinds of device that the library searches for, until one answers.
constexpr int kSsdpWait = 1000;  // ms
constexpr int kSsdpHops = 2;     // as UPnP's architecture advises

// Errors of the WANIPConnection service. The library's own are negative.
constexpr int kConflictInMappingEntry = 718;
constexpr int kOnlyPermanentLeasesSupported = 725;
constexpr int kConflictWithOtherMechanisms = 729;

// The library writes up to 16 bytes of an address or a port, and up to 40 of this machine's
// address.
using UpnpText = std::array<char, 64>;

struct UpnpDevice {
  UpnpDevice() = default;
  UpnpDevice(const UpnpDevice&) = delete;
  UpnpDevice& operator=(const UpnpDevice&) = delete;
  ~UpnpDevice() { FreeUPNPUrls(&urls); }

  UPNPUrls urls{};
  IGDdatas data{};
  UpnpText own_host{};  // this machine's, on the way to the device
};

// Whether one of them is a gateway, connected or not. Version 2.2.8 added the last two arguments,
// and a result ahead of the one for "not connected".
bool choose_gateway(UPNPDev* found, UpnpDevice& device) {
  constexpr int kRoom = UpnpText().size() - 1;
#if MINIUPNPC_API_VERSION >= 18
  constexpr int kNotConnected = 3;
  const int result = UPNP_GetValidIGD(found, &device.urls, &device.data, device.own_host.data(),
                                      kRoom, nullptr, 0);
#else
  constexpr int kNotConnected = 2;
  const int result =
      UPNP_GetValidIGD(found, &device.urls, &device.data, device.own_host.data(), kRoom);
#endif
  return result >= 1 && result <= kNotConnected;
}

std::unique_ptr<UpnpDevice> find_gateway() {
  // The empty path leaves out minissdpd, whose list may be stale.
  UPNPDev* found = upnpDiscover(kSsdpWait, nullptr, "", UPNP_LOCAL_PORT_ANY, 0, kSsdpHops, nullptr);
  auto device = std::make_unique<UpnpDevice>();
  if (!choose_gateway(found, *device)) device.reset();
  freeUPNPDevlist(found);
  return device;
}

class UpnpGateway final : public Gateway {
 public:
  explicit UpnpGateway(std::uint16_t port) : port_(port), port_text_(std::to_string(port)) {}

  Lease map(const std::stop_token& stop) override {
    Address address{0, port_};
    std::optional<std::uint32_t> host = device_ ? ask_address() : std::nullopt;
    // A router that has restarted may listen somewhere else.
    if (auto found = host ? nullptr : find_gateway()) {
      device_ = std::move(found);
      host = ask_address();
    }
    if (!host) return {State::kNoRouter, address};
    address.host = *host;
    if (const auto why = why_unreachable(address.host)) return {*why, address};
    return {stop.stop_requested() ? State::kClosed : add_mapping(), address};
  }

  bool unmap() override { return std::exchange(may_be_mapped_, false) && ask_delete() == 0; }

 private:
  using State = PortMappingStatus::State;

  State add_mapping() {
    int error = ask_add();
    // Some routers will not renew an entry in place.
    if (error == kConflictInMappingEntry && is_mapped_here() && ask_delete() == 0)
      error = ask_add();
    if (error == kConflictInMappingEntry || error == kConflictWithOtherMechanisms) {
      may_be_mapped_ = false;  // the entry is someone else's
      return State::kPortTaken;
    }
    if (error > 0)
      return error == kOnlyPermanentLeasesSupported ? State::kPermanentOnly : State::kRefused;
    may_be_mapped_ = true;
    if (error < 0) return State::kNoRouter;
    // The library takes any reply without an error code for a success, even a page of HTML.
    return is_mapped_here() ? State::kOpen : State::kRefused;
  }

  // Nothing without an answer, and 0 for an answer without an address.
  std::optional<std::uint32_t> ask_address() const {
    UpnpText host{};
    if (UPNP_GetExternalIPAddress(url(), service(), host.data()) == UPNPCOMMAND_HTTP_ERROR)
      return std::nullopt;
    return parse_host(host.data()).value_or(0);
  }
  int ask_add() const {
    return UPNP_AddPortMapping(url(), service(), port(), port(), device_->own_host.data(),
                               "Switchback", "UDP", nullptr, std::to_string(kPortLease).c_str());
  }
  int ask_delete() const {
    return UPNP_DeletePortMapping(url(), service(), port(), "UDP", nullptr);
  }
  bool is_mapped_here() const {
    UpnpText host{};
    UpnpText inner_port{};
    return UPNP_GetSpecificPortMappingEntry(url(), service(), port(), "UDP", nullptr, host.data(),
                                            inner_port.data(), nullptr, nullptr, nullptr) == 0 &&
           std::string_view(host.data()) == device_->own_host.data() &&
           port_text_ == inner_port.data();
  }

  const char* url() const { return device_->urls.controlURL; }
  const char* service() const { return device_->data.first.servicetype; }
  const char* port() const { return port_text_.c_str(); }

  std::uint16_t port_;
  std::string port_text_;
  std::unique_ptr<UpnpDevice> device_;
  bool may_be_mapped_ = false;
};

}  // namespace

std::unique_ptr<Gateway> make_upnp_gateway(std::uint16_t port) {
  return std::make_unique<UpnpGateway>(port);
}

}  // namespace switchback
