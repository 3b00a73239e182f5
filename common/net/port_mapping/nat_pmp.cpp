// NAT-PMP, which is RFC 6886, through libnatpmp.
#include <natpmp.h>

#include <algorithm>
#include <array>
#include <bit>
#include <chrono>
#include <thread>
#include <utility>

#include "common/net/port_mapping/gateway.h"
#include "common/platform/clock.h"

namespace switchback {
namespace {

// Time for three tries. The library alone would go on for two minutes.
constexpr double kNatPmpTimeout = 1.5;  // s
// So that a router cannot have the lease renewed without a pause.
constexpr std::uint32_t kShortestLease = 4;  // s

// A socket to the default gateway.
class NatPmpSocket {
 public:
  NatPmpSocket() : error_(initnatpmp(&state_, 0, 0)) {}
  NatPmpSocket(const NatPmpSocket&) = delete;
  NatPmpSocket& operator=(const NatPmpSocket&) = delete;
  // Any other failure leaves the socket open.
  ~NatPmpSocket() {
    if (error_ != NATPMP_ERR_SOCKETERROR) closenatpmp(&state_);
  }

  // Each returns 0 or the library's error.
  int ask_address(natpmpresp_t& reply) {
    if (error_ != 0 || sendpublicaddressrequest(&state_) < 0) return NATPMP_ERR_SENDERR;
    return await(NATPMP_RESPTYPE_PUBLICADDRESS, reply);
  }
  int ask_mapping(std::uint16_t port, std::uint16_t public_port, int lease, natpmpresp_t& reply) {
    if (error_ != 0 ||
        sendnewportmappingrequest(&state_, NATPMP_PROTOCOL_UDP, port, public_port, lease) < 0)
      return NATPMP_ERR_SENDERR;
    return await(NATPMP_RESPTYPE_UDPPORTMAPPING, reply);
  }

 private:
  int await(int type, natpmpresp_t& reply) {
    for (const double deadline = steady_seconds() + kNatPmpTimeout; steady_seconds() < deadline;) {
      std::this_thread::sleep_for(std::chrono::milliseconds(10));
      const int result = readnatpmpresponseorretry(&state_, &reply);
      // The library takes a slow router's second answer to the last request for this one's.
      if (result == 0 && reply.type != type) {
        state_.has_pending_request = 1;
      } else if (result != NATPMP_TRYAGAIN) {
        return result;
      }
    }
    return NATPMP_ERR_NOGATEWAYSUPPORT;
  }

  natpmp_t state_{};
  int error_;
};

class NatPmpGateway final : public Gateway {
 public:
  explicit NatPmpGateway(std::uint16_t port) : port_(port), public_port_(port) {}

  Lease map(const std::stop_token& stop) override {
    NatPmpSocket socket;
    natpmpresp_t reply{};
    Address address{0, port_};
    if (const int error = socket.ask_address(reply); error != 0) return {failure(error), address};
    const auto bytes = std::bit_cast<std::array<std::uint8_t, 4>>(reply.pnu.publicaddress.addr);
    for (const std::uint8_t byte : bytes) address.host = (address.host << 8) | byte;
    if (const auto why = why_unreachable(address.host)) return {*why, address};
    if (stop.stop_requested()) return {State::kClosed, address};

    const int error = socket.ask_mapping(port_, public_port_, kPortLease, reply);
    may_be_mapped_ = may_be_mapped_ || error == 0 || failure(error) == State::kNoRouter;
    if (error != 0) return {failure(error), address};
    const auto& granted = reply.pnu.newportmapping;
    if (granted.privateport != port_ || granted.mappedpublicport == 0 || granted.lifetime == 0)
      return {State::kRefused, address};
    // The router picks another port if this one is taken. A renewal asks for the same again.
    address.port = public_port_ = granted.mappedpublicport;
    const auto seconds = std::clamp<std::uint32_t>(granted.lifetime, kShortestLease, kPortLease);
    return {State::kOpen, address, static_cast<double>(seconds)};
  }

  bool unmap() override {
    natpmpresp_t reply{};
    return std::exchange(may_be_mapped_, false) &&
           NatPmpSocket().ask_mapping(port_, 0, 0, reply) == 0;
  }

 private:
  using State = PortMappingStatus::State;

  static State failure(int error) {
    if (error == NATPMP_ERR_NETWORKFAILURE) return State::kNoPublicAddress;
    const bool refused = error == NATPMP_ERR_NOTAUTHORIZED || error == NATPMP_ERR_OUTOFRESOURCES ||
                         error == NATPMP_ERR_UNDEFINEDERROR;
    return refused ? State::kRefused : State::kNoRouter;
  }

  std::uint16_t port_;
  std::uint16_t public_port_;
  bool may_be_mapped_ = false;
};

}  // namespace

std::unique_ptr<Gateway> make_nat_pmp_gateway(std::uint16_t port) {
  return std::make_unique<NatPmpGateway>(port);
}

}  // namespace switchback
