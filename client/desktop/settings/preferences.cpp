#include "client/desktop/settings/preferences.h"

#include <charconv>

#include "common/core/error.h"

namespace switchback::desktop {

Address parse_telemetry_address(std::string_view text) {
  const std::size_t colon = text.find(':');
  const std::string_view name = text.substr(0, colon);
  const std::optional<std::uint32_t> host = name == "localhost" ? kLoopback : parse_host(name);
  const std::string digits(text.substr(std::min(name.size() + 1, text.size())));
  std::uint16_t port = 0;
  const char* end = digits.data() + digits.size();
  if (!host || *host == 0 || std::from_chars(digits.data(), end, port).ptr != end || port == 0)
    throw InputError("must be an IPv4 address and a port, such as 127.0.0.1:5300");
  return {*host, port};
}

}  // namespace switchback::desktop
