// IPv4 addresses and ports.
#pragma once

#include <compare>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace switchback {

inline constexpr std::uint16_t kDefaultPort = 7777;
inline constexpr std::uint32_t kLoopback = 0x7f000001;

struct Address {
  std::uint32_t host = 0;  // in the machine's byte order; 0 is any
  std::uint16_t port = 0;

  bool is_loopback() const { return host >> 24 == 127; }
  // Of 10/8, 172.16/12 and 192.168/16, or of 100.64/10, which clusters and carriers use.
  bool is_private() const {
    return host >> 24 == 10 || host >> 20 == 0xac1 || host >> 16 == 0xc0a8 || host >> 22 == 0x191;
  }
  auto operator<=>(const Address&) const = default;
};

// To and from the dotted form, such as "127.0.0.1", and no other.
std::string host_text(std::uint32_t host);
std::optional<std::uint32_t> parse_host(std::string_view text);
// Asks the system's resolver, which may take seconds.
std::optional<std::uint32_t> look_up_host(const std::string& name);

// Such as "127.0.0.1:7777".
std::string to_string(const Address& address);

// From HOST or HOST:PORT, where HOST is a dotted address or a name to look up. Throws InputError.
Address resolve_address(std::string_view text, std::uint16_t default_port = kDefaultPort);

}  // namespace switchback
