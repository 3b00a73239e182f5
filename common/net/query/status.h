// What a server tells anyone who asks, without their joining.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

namespace switchback {

inline constexpr std::size_t kMaxStatusText = 63;  // bytes of any name

struct ServerInfo {
  std::string name;
  std::string level;
  std::string mode;                   // as `--mode` spells it
  std::string folder = "switchback";  // by which tools tell games apart
  std::string game = "Switchback";
  std::string version;
  std::size_t players = 0;  // people only
  std::size_t bots = 0;     // AI drivers, who take no player's place
  std::size_t max_players = 0;
  bool password = false;
  // The versions that a client must share. Both are 0 from a server too old to tell them.
  std::size_t protocol = 0;
  std::size_t physics = 0;

  bool is_switchback() const { return folder == ServerInfo{}.folder; }
  bool operator==(const ServerInfo&) const = default;
};

struct ListedPlayer {
  std::string name;
  std::int32_t score = 0;
  float seconds = 0;  // since joining

  bool operator==(const ListedPlayer&) const = default;
};

struct ServerStatus {
  ServerInfo info;
  std::vector<ListedPlayer> players;  // people and then bots, as many as fit in a datagram
};

}  // namespace switchback
