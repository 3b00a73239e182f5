// What the menu remembers of the games that it starts.
#pragma once

#include <array>
#include <cstddef>
#include <string>
#include <string_view>
#include <vector>
#include "common/core/field.h"
#include "common/platform/address.h"

namespace switchback {

inline constexpr std::size_t kMaxTypedText = 256;  // bytes
inline constexpr int kMaxHostedAi = 31;  // with the player, they fill the circuit's 32 places

struct HostSettings {
  std::string level = "valley";  // a shipped name or a path
  std::string mode;              // as the server's --mode takes it; empty for its default
  int ai = 3;
  bool open = false;          // to other machines
  int port = kDefaultPort;    // while open
  bool port_mapping = false;  // while open, to the internet too

  bool operator==(const HostSettings&) const = default;
  void serialize(auto& ar) {
    ar(field("level", level, any().at_most(4096)),
       field("mode", mode, any().at_most(kMaxTypedText)), field("ai", ai, within(0, kMaxHostedAi)),
       field("open", open), field("port", port, within(1, 65535)),
       field("port_mapping", port_mapping));
  }
};

}  // namespace switchback
