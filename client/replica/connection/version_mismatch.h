// Which side has to be updated, when a server and this client differ in version.
#pragma once

#include <cstdint>

#include "common/core/error_code.h"
#include "common/net/query/status.h"

namespace switchback {

enum class OlderSide : std::uint8_t { kNeither, kServer, kClient };

// From why a connection ended.
OlderSide older_side(const Reason& reason);
// From a server's status, before any connection.
OlderSide older_side(const ServerInfo& info);

}  // namespace switchback
