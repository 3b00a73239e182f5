#include "server/ops/banning.h"

#include <array>
#include <ctime>

#include "server/ops/store/store.h"

namespace switchback {

Gatekeeper gate_of(const Store& store) {
  return [&store](const auto& key, std::uint32_t host) -> std::optional<std::string> {
    const std::optional<Ban> ban = store.find_ban(key, host);
    if (!ban) return std::nullopt;
    if (!ban->expires) {
      return ban->reason.empty() ? "you are banned from this server"
                                 : "you are banned from this server: " + ban->reason;
    }
    const std::string words = "you are banned from this server until " + utc_text(*ban->expires);
    return ban->reason.empty() ? words : words + ": " + ban->reason;
  };
}

std::string utc_text(UnixTime time) {
  const std::time_t seconds = time;
  std::tm parts{};
  gmtime_r(&seconds, &parts);
  std::array<char, 64> text{};
  return {text.data(), std::strftime(text.data(), text.size(), "%FT%TZ", &parts)};
}

}  // namespace switchback
