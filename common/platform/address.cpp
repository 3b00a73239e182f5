#include "common/platform/address.h"

#include <fmt/core.h>

#include <charconv>

#include "common/core/error.h"
#include "common/core/text.h"

namespace switchback {

std::string host_text(std::uint32_t host) {
  return fmt::format("{}.{}.{}.{}", host >> 24, (host >> 16) & 255, (host >> 8) & 255, host & 255);
}

std::string to_string(const Address& address) {
  return fmt::format("{}:{}", host_text(address.host), address.port);
}

Address resolve_address(std::string_view text, std::uint16_t default_port) {
  const auto refuse = [&](std::string_view reason) {
    return InputError(fmt::format("\"{}\" {}", printable(text), reason));
  };
  const std::size_t colon = text.find(':');
  if (colon != text.rfind(':')) throw refuse("is not HOST:PORT; IPv6 is not supported");

  std::uint16_t port = default_port;
  if (colon != std::string_view::npos) {
    const std::string_view digits = text.substr(colon + 1);
    const auto [end, error] = std::from_chars(digits.begin(), digits.end(), port);
    if (error != std::errc{} || end != digits.end()) throw refuse("needs a port from 0 to 65535");
  }
  const std::string host(text.substr(0, colon));
  if (host.empty()) throw refuse("names no host");
  const std::optional<std::uint32_t> found = look_up_host(host);
  if (!found) throw refuse("names a host that has no IPv4 address");
  return {*found, port};
}

}  // namespace switchback
