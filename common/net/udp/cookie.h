// The exchange that comes before ENet's. A client shows that it receives at the address that it
// claims, and until then the server remembers nothing of it.
#pragma once

#include <array>
#include <cstdint>
#include <optional>

#include "common/core/bytes.h"
#include "common/platform/address.h"

namespace switchback {

// Of everything beneath the game's messages: this exchange, ENet's settings and the handshake.
inline constexpr std::uint8_t kTransportVersion = 1;

// A request and its reply have the same size, so a forged sender gains no amplification.
struct Knock {
  enum class Kind : std::uint8_t { kRequest, kCookie, kFull, kWrongVersion };
  using Nonce = std::array<std::uint8_t, 8>;

  std::uint8_t version = kTransportVersion;
  Kind kind = Kind::kRequest;
  Nonce nonce{};  // the client's, echoed so that only someone on the path can reply
  std::uint32_t cookie = 0;

  bool operator==(const Knock&) const = default;
};

Bytes encode_knock(const Knock& knock);
std::optional<Knock> decode_knock(ByteView datagram);

// A cookie is a keyed hash of an address, a port and the time. It lasts 20 to 40 seconds.
class CookieJar {
 public:
  CookieJar();

  std::uint32_t cookie_for(const Address& address, double now) const;
  bool accepts(std::uint32_t cookie, const Address& address, double now) const;

 private:
  std::array<std::uint8_t, 16> secret_{};
};

}  // namespace switchback
