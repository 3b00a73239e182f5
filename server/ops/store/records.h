// What a server keeps between runs, as plain values.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <variant>

#include "common/net/transport.h"
#include "proto/content/blob.h"

namespace switchback {

inline constexpr std::size_t kMaxBans = 10'000;
inline constexpr std::size_t kMaxBanText = 256;  // bytes of a reason or a name
inline constexpr std::size_t kMaxBestLaps = 10'000;

using UnixTime = std::int64_t;  // seconds since 1970 began in UTC
UnixTime unix_time();
std::string utc_text(UnixTime time);  // as in RFC 3339: 2031-05-04T12:00:00Z

// A player's key, or the `host` of an address.
using BanTarget = std::variant<PublicKey, std::uint32_t>;

struct Ban {
  BanTarget target;
  std::string reason;
  std::string name;  // that the player had, if one was there
  UnixTime created = 0;
  std::optional<UnixTime> expires;

  bool holds_at(UnixTime now) const { return !expires || now < *expires; }
  bool operator==(const Ban&) const = default;
};

// There is one for each pair of contents, so an edited level or a tuned vehicle starts afresh.
struct BestLap {
  ContentHash level{};
  ContentHash vehicle{};
  std::string level_name;
  std::string vehicle_name;
  std::string player_name;
  std::optional<PublicKey> player_key;
  std::int64_t milliseconds = 0;
  UnixTime driven = 0;

  bool operator==(const BestLap&) const = default;
};

}  // namespace switchback
