// The bytes of Valve's A2S_INFO and A2S_PLAYER queries. docs/internals/status-query.md has the
// layout.
#pragma once

#include <cstdint>
#include <optional>
#include <variant>
#include <vector>

#include "common/core/bytes.h"
#include "common/net/query/status.h"

namespace switchback::a2s {

// What one who has no challenge yet sends in its place.
inline constexpr std::uint32_t kNoChallenge = 0xffffffff;

struct Request {
  enum class Kind : std::uint8_t { kInfo, kPlayers };

  Kind kind = Kind::kInfo;
  std::uint32_t challenge = kNoChallenge;

  bool operator==(const Request&) const = default;
};

struct Challenge {
  std::uint32_t number = 0;

  bool operator==(const Challenge&) const = default;
};

using Players = std::vector<ListedPlayer>;
using Reply = std::variant<Challenge, ServerInfo, Players>;

// No request that decodes is shorter than a challenge.
Bytes encode_request(const Request& request);
std::optional<Request> decode_request(ByteView datagram);

// Both ways, text is made printable and cut to kMaxStatusText. A reply is at most kMtu bytes, and
// leaves out the players who do not fit.
Bytes encode_reply(const Reply& reply);
std::optional<Reply> decode_reply(ByteView datagram);

}  // namespace switchback::a2s
