#include "common/net/encryption/address_cookies.h"

#include <sodium/crypto_shorthash.h>

#include <bit>
#include <cmath>

#include "common/net/encryption/secrets.h"

namespace switchback {

constexpr double kCookiePeriod = 20;  // s

AddressCookies::AddressCookies() { fill_with_random(secret_); }

std::uint32_t AddressCookies::cookie_for(const Address& address, double now) const {
  const auto period = static_cast<std::int64_t>(std::floor(now / kCookiePeriod));
  const auto input = std::bit_cast<std::array<std::uint8_t, 16>>(
      std::array<std::int64_t, 2>{(std::int64_t{address.host} << 16) | address.port, period});
  std::array<std::uint8_t, crypto_shorthash_BYTES> hash{};
  crypto_shorthash(hash.data(), input.data(), input.size(), secret_.data());
  return static_cast<std::uint32_t>(std::bit_cast<std::uint64_t>(hash));
}

bool AddressCookies::accepts(std::uint32_t cookie, const Address& address, double now) const {
  return cookie == cookie_for(address, now) || cookie == cookie_for(address, now - kCookiePeriod);
}

}  // namespace switchback
