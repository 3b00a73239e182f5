// Lets a sender prove that it receives at the address that it claims, with nothing remembered of
// it.
#pragma once

#include <array>
#include <cstdint>

#include "common/platform/address.h"

namespace switchback {

// A cookie is a keyed hash of an address, a port and the time. It lasts 20 to 40 seconds.
class AddressCookies {
 public:
  AddressCookies();

  std::uint32_t cookie_for(const Address& address, double now) const;
  bool accepts(std::uint32_t cookie, const Address& address, double now) const;

 private:
  std::array<std::uint8_t, 16> secret_{};
};

}  // namespace switchback
