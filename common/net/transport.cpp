#include "common/net/transport.h"

namespace switchback {

ErrorCode error_code_of(DisconnectReason reason) {
  constexpr int kFirst = static_cast<int>(ErrorCode::kConnectionClosed);
  static_assert(kFirst + static_cast<int>(DisconnectReason::kTooManyGuesses) ==
                static_cast<int>(ErrorCode::kTooManyPasswords));
  return static_cast<ErrorCode>(kFirst + static_cast<int>(reason));
}

DisconnectReason reason_from_code(std::uint32_t code) {
  const bool known = code <= static_cast<std::uint32_t>(DisconnectReason::kTooManyGuesses);
  return known ? static_cast<DisconnectReason>(code) : DisconnectReason::kClosed;
}

}  // namespace switchback
