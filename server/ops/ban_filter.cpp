#include "server/ops/ban_filter.h"

#include <fmt/chrono.h>

#include "server/ops/store/store.h"

namespace switchback {

AdmissionFilter make_ban_filter(const Store& store) {
  return [&store](const auto& key, std::uint32_t host) -> std::optional<Reason> {
    const std::optional<Ban> ban = store.find_ban(key, host);
    if (!ban) return std::nullopt;
    if (!ban->expires) {
      return ban->reason.empty() ? Reason(ErrorCode::kBanned)
                                 : Reason(ErrorCode::kBannedFor, {ban->reason});
    }
    const std::string end = utc_text(*ban->expires);
    return ban->reason.empty() ? Reason(ErrorCode::kBannedUntil, {end})
                               : Reason(ErrorCode::kBannedUntilFor, {end, ban->reason});
  };
}

std::string utc_text(UnixTime time) { return fmt::format("{:%FT%TZ}", fmt::gmtime(time)); }

}  // namespace switchback
