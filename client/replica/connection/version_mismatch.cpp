#include "client/replica/connection/version_mismatch.h"

#include <algorithm>
#include <charconv>

#include "common/net/enet/cookie_exchange.h"
#include "common/sim/physics_version.h"
#include "proto/messages/messages.h"

namespace switchback {
namespace {

OlderSide compare_versions(std::size_t server, std::size_t client) {
  if (server == client) return OlderSide::kNeither;
  return server < client ? OlderSide::kServer : OlderSide::kClient;
}

// In every version, the first number of either refusal is the server's.
OlderSide compare_first_number(const Reason& reason, std::size_t client) {
  if (reason.arguments.empty()) return OlderSide::kNeither;
  const std::string& text = reason.arguments.front();
  const std::size_t start = std::min(text.find_first_of("0123456789"), text.size());
  std::size_t server = client;
  std::from_chars(text.data() + start, text.data() + text.size(), server);
  return compare_versions(server, client);
}

}  // namespace

OlderSide older_side(const Reason& reason) {
  static_assert(kTransportVersion == 1, "another transport may now be an older one");
  if (reason.code == ErrorCode::kOtherVersion) return OlderSide::kClient;
  if (reason.code == ErrorCode::kProtocolMismatch)
    return compare_first_number(reason, kProtocolVersion);
  if (reason.code == ErrorCode::kPhysicsMismatch)
    return compare_first_number(reason, kPhysicsVersion);
  return OlderSide::kNeither;
}

OlderSide older_side(const ServerInfo& info) {
  return info.protocol != kProtocolVersion
             ? compare_versions(info.protocol, kProtocolVersion)
             : compare_versions(info.physics % kPhysicsVersionRange, kPhysicsVersion);
}

}  // namespace switchback
