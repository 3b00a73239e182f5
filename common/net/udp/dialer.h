// A client's side of the exchange that comes before ENet's.
#pragma once

#include <optional>

#include "common/net/transport.h"
#include "common/net/udp/cookie.h"
#include "common/net/udp_transport.h"

namespace switchback {

// A server that listens on every address prints 0.0.0.0, and answers from loopback.
Address reachable(Address server);
// What a client's socket is bound to.
Address local_address(const UdpClientOptions& options);

// It knocks until its owner is connected, and so learns if the last slot went to someone else.
class Dialer {
 public:
  enum class Step : std::uint8_t { kWait, kKnock, kConnect, kGiveUp };

  Dialer();

  // Returns whether the reply is to this one's knock.
  bool hear(const Knock& reply);
  // What to do now. It says kConnect once.
  Step next(double now);

  // To send. From kConnect on, it has the cookie.
  const Knock& knock() const { return knock_; }
  // After kGiveUp.
  DisconnectReason failure() const;

 private:
  Knock knock_;
  std::optional<Knock> reply_;
  bool tried_cookie_ = false;
  std::optional<double> deadline_;
  double next_knock_ = -1e300;
};

}  // namespace switchback
