// A client's side of the exchange that comes before ENet's.
#pragma once

#include <optional>

#include "common/net/enet/cookie_request.h"
#include "common/net/transport.h"

namespace switchback {

// It repeats its request until its owner is connected, and so learns if the last slot went to
// someone else.
class CookieExchange {
 public:
  enum class Step : std::uint8_t { kWait, kSendRequest, kConnect, kGiveUp };

  CookieExchange();

  // Returns whether the reply is to this one's request.
  bool accept_reply(const CookieReply& reply);
  // What to do now. It says kConnect once.
  Step next(double now);

  // To send. From kConnect on, it has the cookie.
  const CookieRequest& request() const { return request_; }
  // Why it said kGiveUp.
  DisconnectReason failure() const;

 private:
  CookieRequest request_;
  std::optional<CookieReply> reply_;
  bool tried_cookie_ = false;
  std::optional<double> deadline_;
  double next_request_at_ = -1e300;
};

}  // namespace switchback
