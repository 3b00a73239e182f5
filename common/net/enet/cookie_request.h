// The exchange that comes before ENet's. A client shows that it receives at the address that it
// claims, and until then the server remembers nothing of it.
#pragma once

#include <array>
#include <cstdint>
#include <optional>

#include "common/core/bytes.h"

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

}  // namespace switchback
