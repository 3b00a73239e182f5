// What the menu remembers of the games that it starts.
#pragma once

#include <cstddef>
#include <string>
#include "common/core/field.h"
#include "common/platform/address.h"

namespace switchback::desktop {

inline constexpr std::size_t kMaxTypedText = 256;  // bytes
inline constexpr int kMaxHostedAi = 31;  // with the player, they fill the circuit's 32 places

inline constexpr std::size_t kMaxPathSetting = 4096;  // bytes
// Besides a vehicle's name or path, the AI drivers may have these.
inline constexpr const char* kSameVehicle = "same";
inline constexpr const char* kMixedVehicles = "mixed";

struct HostSettings {
  std::string level = "valley";  // a shipped name or a path
  std::string mode;              // as the server's --mode takes it; empty until a game is played
  std::string options;           // the mode's, as in "laps=3 difficulty=easy"
  int ai = 5;
  double ai_skill = 0.8;  // as for --ai-skill
  std::string ai_vehicle = kSameVehicle;
  bool open = false;          // to other machines
  int port = kDefaultPort;    // while open
  bool port_mapping = false;  // while open, to the internet too

  bool operator==(const HostSettings&) const = default;
  void serialize(auto& ar) {
    ar(field("level", level, any().at_most(kMaxPathSetting)),
       field("mode", mode, any().at_most(kMaxPathSetting)),
       field("options", options, any().at_most(kMaxTypedText)),
       field("ai", ai, within(0, kMaxHostedAi)), field("ai_skill", ai_skill, within(0.5, 1)),
       field("ai_vehicle", ai_vehicle, any().at_most(kMaxPathSetting)), field("open", open),
       field("port", port, within(1, 65535)), field("port_mapping", port_mapping));
  }
};

}  // namespace switchback::desktop
