// Free driving: no rules, and opponents cruise.
#include "server/modes/mode.h"
#include "server/modes/registry.h"

namespace switchback {

ModeEntry free_mode() {
  return {.make = [](const ModeContext& /*context*/) { return std::make_unique<Mode>(); }};
}

}  // namespace switchback
