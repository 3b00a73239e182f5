#include "common/net/udp/cookie.h"

#include <sodium/crypto_shorthash.h>

#include <algorithm>
#include <bit>
#include <cmath>

#include "common/net/secret_random.h"

namespace switchback {
namespace {

// To ENet, two 0xff bytes mark a compressed datagram, which none of ours is.
constexpr std::array<std::uint8_t, 4> kMagic{0xff, 0xff, 'S', 'B'};
constexpr std::size_t kKnockSize = 18;
constexpr double kCookiePeriod = 20;  // s

}  // namespace

Bytes encode_knock(const Knock& knock) {
  Bytes bytes(kKnockSize);
  std::ranges::copy(kMagic, bytes.begin());
  bytes[4] = knock.version;
  bytes[5] = static_cast<std::uint8_t>(knock.kind);
  std::ranges::copy(knock.nonce, bytes.begin() + 6);
  for (std::size_t i = 0; i < 4; ++i) {
    bytes[14 + i] = static_cast<std::uint8_t>(knock.cookie >> (24 - 8 * i));
  }
  return bytes;
}

std::optional<Knock> decode_knock(ByteView datagram) {
  if (datagram.size() != kKnockSize || !std::ranges::equal(datagram.first(4), kMagic) ||
      datagram[5] > static_cast<std::uint8_t>(Knock::Kind::kWrongVersion)) {
    return std::nullopt;
  }
  Knock knock{.version = datagram[4], .kind = static_cast<Knock::Kind>(datagram[5])};
  std::ranges::copy(datagram.subspan(6, 8), knock.nonce.begin());
  for (const std::uint8_t byte : datagram.subspan(14)) knock.cookie = (knock.cookie << 8) | byte;
  return knock;
}

CookieJar::CookieJar() { fill_with_random(secret_); }

std::uint32_t CookieJar::cookie_for(const Address& address, double now) const {
  const auto period = static_cast<std::int64_t>(std::floor(now / kCookiePeriod));
  const auto input = std::bit_cast<std::array<std::uint8_t, 16>>(
      std::array<std::int64_t, 2>{(std::int64_t{address.host} << 16) | address.port, period});
  std::array<std::uint8_t, crypto_shorthash_BYTES> hash{};
  crypto_shorthash(hash.data(), input.data(), input.size(), secret_.data());
  return static_cast<std::uint32_t>(std::bit_cast<std::uint64_t>(hash));
}

bool CookieJar::accepts(std::uint32_t cookie, const Address& address, double now) const {
  return cookie == cookie_for(address, now) || cookie == cookie_for(address, now - kCookiePeriod);
}

}  // namespace switchback
