// The one reason for a `Dismissal` after which a client connects again by itself.
#pragma once

#include <string_view>

namespace switchback {

// These words are part of the protocol.
inline constexpr std::string_view kLevelChangeReason = "the server is changing its level";

inline bool asks_to_rejoin(std::string_view reason) { return reason == kLevelChangeReason; }

}  // namespace switchback
