// The exchange that comes before ENet's. A client shows that it receives at the address that it
// claims, and until then the server remembers nothing of it.
#pragma once

#include <array>
#include <cstdint>
#include <optional>

#include "common/net/transport.h"

namespace switchback {

// Of everything beneath the game's messages: this exchange, ENet's settings and the handshake.
inline constexpr std::uint8_t kTransportVersion = 1;

// A request and its reply have the same fields, so a forged sender gains no amplification.
struct CookieRequest {
  enum class Kind : std::uint8_t { kRequest, kCookie, kFull, kWrongVersion };
  using Nonce = std::array<std::uint8_t, 8>;

  std::uint8_t version = kTransportVersion;
  Kind kind = Kind::kRequest;
  Nonce nonce{};  // the client's, echoed so that only someone on the path can reply
  std::uint32_t cookie = 0;

  bool operator==(const CookieRequest&) const = default;
};
using CookieReply = CookieRequest;

Bytes encode_cookie_message(const CookieRequest& request);
std::optional<CookieRequest> decode_cookie_message(ByteView datagram);

// The client's side. It repeats its request until its owner is connected, and so learns if the last
// slot went to someone else.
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
