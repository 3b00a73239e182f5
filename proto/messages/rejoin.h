// The one end of a session after which a client connects again by itself.
#pragma once

#include <string_view>

#include "common/core/error_code.h"

namespace switchback {

// For `Replica::end_reason`. It is the same as comparing the code of `Replica::coded_end_reason`.
inline bool asks_to_rejoin(std::string_view end_reason) {
  return end_reason == english_pattern(ErrorCode::kLevelChange);
}

}  // namespace switchback
